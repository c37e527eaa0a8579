absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
  2m: {Node w1: {spec.unschedulable: true}, Node w2: {spec.unschedulable: true}}
  80m: {Pod shop/app-a: {deleted: true}}
  81m: {Node m1: &new {spec.unschedulable: false, status.nodeInfo.kubeletVersion: v1.34.3-eks-1}, Node w1: *new, Node w2: *new}
command: {started: 1m, ended: 82m}
expect: "1.34"
servers: {30s: [v1.33.4], 82m: [v1.34.3]}
end: 83m
ended: finished
want: {exit: 0, state: completed, checks: {drains: pass, command succeeds: pass, expected version: pass, acknowledges: skip}, says: [from v1.33.4 to 1.34]}
