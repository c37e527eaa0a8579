follows: 23m
timeline:
  16m:
    MachineConfigPool worker: {Updated: false}
  83m:
    Node w1: {machine: {state: Degraded, reason: "failed to drain node: w1 after 1 hour"}}
    MachineConfigPool worker: {Degraded: true, NodeDegraded: 'True: Node w1 is reporting: "failed to drain node: w1 after 1 hour"'}
logs:
  - namespace: openshift-machine-config-operator
    pod: machine-config-daemon-x
    container: c
    text: |
      2021-01-05T11:29:00Z E0105 11:29:00.1 1 daemon.go:330] error when evicting pod "db-0" (will retry after 5s): This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.
end: 90m
ended: fail-fast
unlisted: [Node, Pod]
dump: {exit: 1, causes: [BudgetOverlap db-0 confirmed]}
