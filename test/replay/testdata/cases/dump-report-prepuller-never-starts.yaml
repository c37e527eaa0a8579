# https://github.com/okd-project/okd/issues/2334
# One pod of the network's image pre-puller stayed in ContainerCreating for hours; deleting it freed the upgrade. The conditions are rebuilt.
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
    ClusterOperator network: {Progressing: 'True Deploying: DaemonSet "/openshift-ovn-kubernetes/ovnkube-upgrades-prepuller" is not available (awaiting 1 nodes)'}
    DaemonSet openshift-ovn-kubernetes/ovnkube-upgrades-prepuller: {generation: [1, 1], pods: [3, 2, 3]}
    Pod openshift-ovn-kubernetes/ovnkube-upgrades-prepuller-a: {owner: DaemonSet/ovnkube-upgrades-prepuller, spec.nodeName: m1, Ready: true}
    Pod openshift-ovn-kubernetes/ovnkube-upgrades-prepuller-b: {owner: DaemonSet/ovnkube-upgrades-prepuller, spec.nodeName: w1, Ready: true}
    Pod openshift-ovn-kubernetes/ovnkube-upgrades-prepuller-c: {owner: DaemonSet/ovnkube-upgrades-prepuller, spec.nodeName: w2, status.phase: Pending, Ready: false, waiting: ContainerCreating}
  26m:
    ClusterOperator network: {Degraded: 'True RolloutHung: DaemonSet "/openshift-ovn-kubernetes/ovnkube-upgrades-prepuller" rollout is not making progress - last change 2026-01-05T10:15:40Z'}
  60m:
    ClusterVersion version: {Failing: "True ClusterOperatorDegraded: Cluster operator network is degraded", Progressing: "True ClusterOperatorDegraded: Unable to apply 4.20.1: wait has exceeded 40 minutes for these operators: network"}
end: 3h
dump: {everything: true, exit: 1, causes: ["OperandFailing openshift-ovn-kubernetes/ovnkube-upgrades-prepuller-c likely"], says: ["ContainerCreating"]}
