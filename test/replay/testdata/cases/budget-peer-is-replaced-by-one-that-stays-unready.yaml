# The pod that takes the place of an unready peer does not get ready either.
follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [2, 1, 2]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 2, 0]}
  100m:
    Pod shop/cart-b: {deleted: true}
    Pod shop/cart-c: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
end: 2h
ended: stalled
want: {exit: 1, causes: [BudgetPeerUnready shop/cart-c confirmed]}
