# The drain has yet to retry, which is no new cause.
follows: 23m
timeline:
  0s:
    Pod mesh/gateway-a: {owner: Deployment/gateway, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget mesh/gateway: {selects: gateway, spec.maxUnavailable: 0, healthy: [1, 1, 1, 0]}
  50m:
    PodDisruptionBudget mesh/gateway: {deleted: true}
ended: interrupted
end: 51m
want: {exit: 3, live: [], causes: [BudgetImpossible mesh/gateway confirmed preexisting healed]}
