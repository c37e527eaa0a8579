# The PDB counts one pod and needs one, but its workload has two: it is not impossible.
follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [1, 1, 2]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
end: 2h
ended: stalled
want: {exit: 1, causes: [DrainBlocked shop/cart likely]}
