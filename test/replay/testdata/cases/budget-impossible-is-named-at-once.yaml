follows: 23m
timeline:
  0s:
    Deployment mesh/gateway: {pods: [1, 1, 1]}
    Pod mesh/gateway-a: {owner: Deployment/gateway, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget mesh/gateway: {selects: gateway, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
end: 23m5s
want: {exit: 3, live: [BudgetImpossible]}
dump: {everything: true, exit: 0, checks: {drains: warn}, causes: [BudgetImpossible mesh/gateway confirmed preexisting]}
