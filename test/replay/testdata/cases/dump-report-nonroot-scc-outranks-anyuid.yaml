# https://github.com/openshift/cluster-config-operator/pull/147
# The nonroot SCC was given a higher priority than anyuid, so the operator's new pod, whose image runs as root, may not start.
follows: 1m10s
timeline:
  0s:
    ClusterOperator config-operator: {version: 4.20.0, Available: true, Degraded: false, Progressing: false, status.relatedObjects: [{resource: namespaces, name: openshift-config-operator}]}
    Deployment openshift-config-operator/openshift-config-operator: {generation: [1, 1], pods: [1, 1, 1]}
    Pod openshift-config-operator/openshift-config-operator-a: {owner: Deployment/openshift-config-operator, metadata.annotations: {openshift.io/scc: anyuid}, spec.nodeName: m1, Ready: true}
  2m:
    ClusterVersion version: {Progressing: "True ClusterOperatorUpdating: Working towards 4.20.1: 650 of 900 done (72% complete), waiting on config-operator"}
    Deployment openshift-config-operator/openshift-config-operator: {generation: [2, 2], pods: [1, 0, 1], Available: "False MinimumReplicasUnavailable: Deployment does not have minimum availability."}
    Pod openshift-config-operator/openshift-config-operator-a: {deleted: true}
    Pod openshift-config-operator/openshift-config-operator-b: {owner: Deployment/openshift-config-operator, metadata.annotations: {openshift.io/scc: nonroot}, spec.nodeName: m1, status.phase: Pending, Ready: false, waiting: "CreateContainerConfigError: container has runAsNonRoot and image will run as root (pod: \"openshift-config-operator-b_openshift-config-operator(b742e6c7)\", container: main)"}
  12m:
    Deployment openshift-config-operator/openshift-config-operator: {Progressing: 'False ProgressDeadlineExceeded: ReplicaSet "openshift-config-operator-5d4f" has timed out progressing.'}
    ClusterVersion version: {Failing: 'True WorkloadNotAvailable: deployment openshift-config-operator/openshift-config-operator is not available MinimumReplicasUnavailable (Deployment does not have minimum availability.) or progressing ProgressDeadlineExceeded (ReplicaSet "openshift-config-operator-5d4f" has timed out progressing.)'}
  2h58m:
    Event openshift-config-operator/openshift-config-operator-b.1: {type: Warning, reason: Failed, count: 800, lastTimestamp: "2026-01-05T12:58:00Z", involvedObject: {kind: Pod, name: openshift-config-operator-b, namespace: openshift-config-operator}, message: "Error: container has runAsNonRoot and image will run as root (pod: \"openshift-config-operator-b_openshift-config-operator(b742e6c7)\", container: main)"}
end: 3h
dump: {everything: true, exit: 1, causes: ["PodAdmissionChanged openshift-config-operator/openshift-config-operator-b confirmed"], says: ["runAsNonRoot"]}
