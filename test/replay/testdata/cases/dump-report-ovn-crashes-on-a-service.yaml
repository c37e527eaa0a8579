# https://github.com/okd-project/okd/issues/1760
# A user's ClusterIP Service with internalTrafficPolicy Local makes the new ovnkube-node write a bad iptables rule and exit.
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
    ClusterOperator network: {Progressing: 'True Deploying: DaemonSet "/openshift-ovn-kubernetes/ovnkube-node" update is rolling out (1 out of 3 updated)'}
    DaemonSet openshift-ovn-kubernetes/ovnkube-node: {generation: [2, 2], pods: [1, 2, 3]}
    Pod openshift-ovn-kubernetes/ovnkube-node-c: {owner: DaemonSet/ovnkube-node, spec.nodeName: w1, Ready: false, crashes: 1}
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
      I0105 12:57:50.100000    4411 gateway_init.go:324] Initializing Gateway Functionality
      F0105 12:57:52.100000    4411 ovnkube.go:137] failed to start node network manager: failed to start default node network controller: running [/usr/sbin/iptables -t mangle -C OVN-KUBE-ITP -p TCP -d <nil> --dport 110 -j MARK --set-xmark 0x1745ec --wait]: exit status 2: iptables v1.8.7 (nf_tables): host/network `<nil>' not found
      Try `iptables -h' or 'iptables --help' for more information.
end: 3h
dump: {everything: true, exit: 1, causes: ["OperandFailing openshift-ovn-kubernetes/ovnkube-node-c confirmed"], says: ["host/network `<nil>' not found"]}
