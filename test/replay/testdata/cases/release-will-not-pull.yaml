follows: 1m
timeline:
  1m1s:
    Pod openshift-cluster-version/version--x: {spec.containers: [{name: c, image: "example.com/release@sha256:4.20.1"}], status.phase: Pending, status.initContainerStatuses: [{name: cleanup, state: {waiting: {reason: ImagePullBackOff, message: "unexpected HTTP status: 500"}}}]}
end: 11m
ended: unaccepted
want: {exit: 1, causes: [PayloadRetrievalFailed openshift-cluster-version/version--x confirmed], says: ["HTTP status: 500"]}
