preflight: 4.20.1
timeline:
  0s:
    ClusterVersion version: {Upgradeable: False ClusterOperatorsNotUpgradeable}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: false}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, spec.unhealthyPodEvictionPolicy: AlwaysAllow, healthy: [0, 1, 1, 0]}
    PodDisruptionBudget shop/scaled-to-zero: {selects: nothing, spec.minAvailable: 1, healthy: [0, 1, 0, 0]}
end: 1s
ended: finished
want: {exit: 0, state: idle, checks: {would accept: pass, budgets allow: pass}}
