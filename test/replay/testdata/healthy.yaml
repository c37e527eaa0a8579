timeline:
  0s:
    ClusterVersion version: {accept: 4.20.0, complete: true, Available: true, Failing: false, Progressing: false, ReleaseAccepted: true, RetrievedUpdates: False NoChannel}
    ClusterOperator etcd: &idle {version: 4.20.0, Available: true, Degraded: false, Progressing: false}
    ClusterOperator dns: *idle
    ClusterOperator machine-config: *idle
    Lease openshift-cluster-version/version: {renewing: true, spec.holderIdentity: m1_first, spec.leaseDurationSeconds: 137}
    Lease kube-system/kube-controller-manager: {renewing: true, spec.holderIdentity: m1, spec.leaseDurationSeconds: 137}
    Deployment openshift-dns-operator/dns-operator: {generation: [1, 1], pods: [1, 1, 1]}
    DaemonSet openshift-dns/dns-default: {generation: [1, 1], pods: [3, 3, 3]}
    Pod openshift-dns-operator/dns-operator-a: {owner: Deployment/dns-operator, spec.nodeName: m1, Ready: true}
    Pod openshift-machine-config-operator/machine-config-controller-a: {owner: Deployment/machine-config-controller, spec.nodeName: m1, Ready: true}
    MachineConfigPool master: {spec.nodeSelector.matchLabels: {role: master}, spec.configuration.name: old, status.configuration.name: old, updated: [1, 1]}
    MachineConfigPool worker: {spec.nodeSelector.matchLabels: {role: worker}, spec.configuration.name: old, status.configuration.name: old, updated: [2, 2]}
    Node m1: {metadata.labels: {role: master, node-role.kubernetes.io/master: ""}, Ready: true, machine: &old {currentConfig: old, desiredConfig: old, state: Done, desiredDrain: uncordon-old, lastAppliedDrain: uncordon-old}}
    Node w1: {metadata.labels: {role: worker}, Ready: true, machine: *old}
    Node w2: {metadata.labels: {role: worker}, Ready: true, machine: *old}
  1m:
    ClusterVersion version: {request: 4.20.1}
  1m10s:
    ClusterVersion version: {accept: 4.20.1, Progressing: "True: Working towards 4.20.1: 3 of 900 done (0% complete)"}
  2m:
    ClusterOperator etcd: {Progressing: true}
  8m:
    ClusterOperator etcd: &done {version: 4.20.1, Progressing: false}
  10m:
    ClusterVersion version: {Progressing: "True ClusterOperatorUpdating: Working towards 4.20.1: 700 of 900 done (77% complete), waiting on dns"}
  10m10s:
    Deployment openshift-dns-operator/dns-operator: {generation: [2, 2]}
  11m:
    ClusterOperator dns: {Progressing: "True Upgrading: rolling dns-default"}
    DaemonSet openshift-dns/dns-default: {generation: [2, 2], pods: [1, 2, 3]}
  13m:
    DaemonSet openshift-dns/dns-default: {pods: [3, 3, 3]}
  14m:
    ClusterOperator dns: *done
  15m:
    ClusterVersion version: {Progressing: "True ClusterOperatorUpdating: Working towards 4.20.1: 800 of 900 done (88% complete), waiting on machine-config"}
    ClusterOperator machine-config: {Progressing: true}
  16m:
    MachineConfigPool master: {spec.configuration.name: new, updated: [0, 1]}
    MachineConfigPool worker: {spec.configuration.name: new, updated: [0, 2]}
  17m:
    Node m1: &draining {spec.unschedulable: true, machine: {desiredConfig: new, state: Working, desiredDrain: drain-new}}
  18m:
    Node m1: &rebooting {Ready: "Unknown NodeStatusUnknown: Kubelet stopped posting node status.", machine: {lastAppliedDrain: drain-new}}
  21m:
    Node m1: &updated {Ready: true, spec.unschedulable: false, machine: {currentConfig: new, state: Done, desiredDrain: uncordon-new, lastAppliedDrain: uncordon-new}}
    MachineConfigPool master: {status.configuration.name: new, updated: [1, 1]}
  22m:
    ClusterOperator machine-config: *done
    ClusterVersion version: {complete: true, Progressing: "False: Cluster version is 4.20.1"}
  23m:
    Node w1: *draining
  24m:
    Node w1: *rebooting
  27m:
    Node w1: *updated
    MachineConfigPool worker: {updated: [1, 2]}
  28m:
    Node w2: *draining
  29m:
    Node w2: *rebooting
  32m:
    Node w2: *updated
    MachineConfigPool worker: {status.configuration.name: new, updated: [2, 2]}
