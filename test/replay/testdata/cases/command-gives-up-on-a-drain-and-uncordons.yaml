absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
    PodDisruptionBudget shop/app: {selects: app, healthy: [1, 1, 1, 0], spec.minAvailable: 1}
  2m: {Node w2: {spec.unschedulable: true}}
  4m: {Node w2: {spec.unschedulable: false}}
command: {started: 1m, ended: 4m1s, failure: exit status 1}
end: 4m2s
ended: finished
want: {exit: 1, checks: {command succeeds: fail}, causes: [BudgetImpossible shop/app confirmed preexisting], says: [kubectl -n shop patch pdb]}
