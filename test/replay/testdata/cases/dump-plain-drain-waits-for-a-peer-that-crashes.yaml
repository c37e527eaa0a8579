plain: true
follows: 8m
timeline:
  0s:
    Deployment shop/app: {generation: [1, 1], pods: [2, 1, 2]}
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
    PodDisruptionBudget shop/app: {selects: app, healthy: [1, 1, 2, 0], spec.maxUnavailable: 1}
  7m: {Pod shop/app-b: {owner: Deployment/app, spec.nodeName: w1, Ready: false, crashes: 4}}
end: 9m
dump: {everything: true, exit: 1, state: stuck, checks: {drains: fail}, causes: [BudgetPeerUnready shop/app-b confirmed], says: [Resume at w2]}
