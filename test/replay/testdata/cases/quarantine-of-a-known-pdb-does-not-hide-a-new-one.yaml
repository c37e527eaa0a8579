preflight: ""
follows: 0s
end: 10m
ended: finished
config:
  quarantine: [{cause: BudgetImpossible, subject: PodDisruptionBudget/legacy/*, expires: 2026-03-31}]
timeline:
  0s:
    Deployment legacy/gateway: {pods: [1, 1, 1]}
    Pod legacy/gateway-a: {owner: Deployment/gateway, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget legacy/gateway: {selects: gateway, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
    Deployment shop/cart: {pods: [1, 1, 1]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
want: {exit: 1, causes: [BudgetImpossible shop/cart confirmed, BudgetImpossible legacy/gateway confirmed]}
