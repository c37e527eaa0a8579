absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
    Pod shop/db-a: {owner: Deployment/db, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget shop/db: {selects: db, healthy: [1, 1, 1, 0], spec.minAvailable: 1}
  2m: {Node w2: {spec.unschedulable: true}}
  2m5s: {Pod shop/app-a: {metadata.deletionTimestamp: "2026-01-05T10:02:35Z"}}
  2m6s: {Pod shop/app-a: {deleted: true}}
  2m30s: {Node w2: {spec.unschedulable: false}}
  2m31s: {Node w1: {spec.unschedulable: true}}
command:
  started: 1m
  ended: 3m
  failure: exit status 1
  tail: |
    error when evicting pods/"app-a" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
    error when evicting pods/"db-a" -n "shop": global timeout reached: 29s
end: 3m1s
ended: finished
want: {exit: 1, checks: {command succeeds: fail}, causes: [BudgetImpossible shop/db confirmed preexisting]}
