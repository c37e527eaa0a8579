# https://github.com/okd-project/okd/issues/1866
# On a long-lived cluster the network operator's new DaemonSet, merged with the old one, is invalid. Every pod is ready.
follows: 14m
timeline:
  0s:
    ClusterOperator network: {version: 4.20.0, Available: true, Degraded: false, Progressing: false, status.relatedObjects: [{resource: namespaces, name: openshift-network-operator}, {resource: namespaces, name: openshift-ovn-kubernetes}]}
    Pod openshift-network-operator/network-operator-a: {owner: Deployment/network-operator, spec.nodeName: m1, Ready: true}
    DaemonSet openshift-ovn-kubernetes/ovnkube-node: {generation: [1, 1], pods: [3, 3, 3]}
    Pod openshift-ovn-kubernetes/ovnkube-node-a: {owner: DaemonSet/ovnkube-node, spec.nodeName: m1, Ready: true}
    Pod openshift-ovn-kubernetes/ovnkube-node-b: {owner: DaemonSet/ovnkube-node, spec.nodeName: w2, Ready: true}
  15m:
    ClusterVersion version: {Progressing: "True ClusterOperatorUpdating: Working towards 4.20.1: 650 of 900 done (72% complete), waiting on network"}
  17m:
    ClusterOperator network: {Degraded: "True ApplyOperatorConfig: Error while updating operator configuration: could not apply (apps/v1, Kind=DaemonSet) openshift-ovn-kubernetes/ovnkube-node: failed to apply / update (apps/v1, Kind=DaemonSet) openshift-ovn-kubernetes/ovnkube-node: DaemonSet.apps \"ovnkube-node\" is invalid: [spec.template.spec.containers[2].image: Required value, spec.template.spec.containers[3].ports[0].hostPort: Duplicate value: \"TCP//9103\"]"}
  60m:
    ClusterVersion version: {Failing: "True ClusterOperatorDegraded: Cluster operator network is degraded", Progressing: "True ClusterOperatorDegraded: Unable to apply 4.20.1: wait has exceeded 40 minutes for these operators: network"}
end: 3h
dump: {everything: true, exit: 1, causes: ["OperatorUnhealthy network likely"], says: ["Duplicate value"]}
