# https://github.com/okd-project/okd/issues/1724
# A Kyverno rule changed the mounts of the new ovnkube-node pod, which a maintainer took for the cause. That was never shown, so the answer stops at the pod.
follows: 14m
timeline:
  0s:
    ClusterOperator network: {version: 4.20.0, Available: true, Degraded: false, Progressing: false, status.relatedObjects: [{resource: namespaces, name: openshift-network-operator}, {resource: namespaces, name: openshift-ovn-kubernetes}]}
    Pod openshift-network-operator/network-operator-a: {owner: Deployment/network-operator, spec.nodeName: m1, Ready: true}
    DaemonSet openshift-ovn-kubernetes/ovnkube-node: {generation: [1, 1], pods: [3, 3, 3]}
    Pod openshift-ovn-kubernetes/ovnkube-node-a: {owner: DaemonSet/ovnkube-node, spec.nodeName: m1, Ready: true}
    Pod openshift-ovn-kubernetes/ovnkube-node-b: {owner: DaemonSet/ovnkube-node, spec.nodeName: w2, Ready: true}
    MutatingWebhookConfiguration kyverno-resource-mutating-webhook-cfg: {webhooks: [{name: mutate.kyverno.svc-fail, failurePolicy: Fail, rules: [{operations: [CREATE], resources: [pods]}], clientConfig: {service: {namespace: kyverno, name: kyverno-svc}}}]}
    Pod kyverno/kyverno-a: {owner: Deployment/kyverno, spec.nodeName: w2, Ready: true}
  15m:
    ClusterVersion version: {Progressing: "True ClusterOperatorUpdating: Working towards 4.20.1: 650 of 900 done (72% complete), waiting on network"}
    ClusterOperator network: {Progressing: 'True Deploying: DaemonSet "/openshift-ovn-kubernetes/ovnkube-node" update is rolling out (1 out of 3 updated)'}
    DaemonSet openshift-ovn-kubernetes/ovnkube-node: {generation: [2, 2], pods: [1, 2, 3]}
    Pod openshift-ovn-kubernetes/ovnkube-node-c: {owner: DaemonSet/ovnkube-node, spec.nodeName: w1, Ready: false, crashes: 1, metadata.annotations: {policies.kyverno.io/last-applied-patches: "cache-pod-containers.cache.kyverno.io: added /spec/containers/4/volumeMounts/12"}}
  26m:
    ClusterOperator network: {Degraded: 'True RolloutHung: DaemonSet "/openshift-ovn-kubernetes/ovnkube-node" rollout is not making progress - last change 2026-01-05T10:15:10Z'}
  60m:
    ClusterVersion version: {Failing: "True ClusterOperatorDegraded: Cluster operator network is degraded", Progressing: "True ClusterOperatorDegraded: Unable to apply 4.20.1: wait has exceeded 40 minutes for these operators: network"}
  2h58m:
    Pod openshift-ovn-kubernetes/ovnkube-node-c: {crashes: 35}
    Event openshift-ovn-kubernetes/ovnkube-node-c.1: {type: Warning, reason: BackOff, count: 700, lastTimestamp: "2026-01-05T12:58:00Z", involvedObject: {kind: Pod, name: ovnkube-node-c, namespace: openshift-ovn-kubernetes}, message: "Back-off restarting failed container main in pod ovnkube-node-c_openshift-ovn-kubernetes(5c1f6763)"}
logs:
  - namespace: openshift-ovn-kubernetes
    pod: ovnkube-node-c
    container: main
    text: |
      F0105 12:57:52.100000    4411 ovnkube.go:137] failed to start node network manager: failed to start default node network controller: error waiting for node readiness: unknown pid for ovn-controller process: open /var/run/ovn/ovn-controller.pid: no such file or directory
end: 3h
dump: {everything: true, exit: 1, causes: ["OperandFailing openshift-ovn-kubernetes/ovnkube-node-c confirmed"], says: ["ovn-controller.pid"]}
