follows: 32m
timeline:
  25m:
    Pod openshift-insights/insights-operator-b: {owner: Deployment/insights-operator, spec.nodeName: m1, status.phase: Pending, image: "example.com/insights:2", waiting: "ImagePullBackOff: denied"}
  26m:
    ClusterVersion version: {Failing: "True WorkloadNotAvailable: deployment openshift-insights/insights-operator is not available"}
end: 38m
ended: finished
want: {exit: 1, checks: {Cluster completes upgrade: fail}, causes: [ImageUnavailable openshift-insights/insights-operator-b confirmed]}
