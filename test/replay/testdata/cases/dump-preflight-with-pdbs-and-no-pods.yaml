follows: 0s
unlisted: [Pod]
timeline:
  0s:
    PodDisruptionBudget shop/api: {selects: api, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
    PodDisruptionBudget shop/db: {selects: db, spec.minAvailable: 2, healthy: [2, 2, 3, 0]}
end: 30s
ended: timeout
preflight: ""
dump: {everything: true, exit: 1, causes: [BudgetImpossible shop/api likely, BudgetPeerUnready shop/db likely]}
