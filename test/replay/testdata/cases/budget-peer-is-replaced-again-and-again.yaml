# Something keeps deleting the unready peer, and no copy gets ready. Nothing has ended.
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
  119m:
    Pod shop/cart-c: {deleted: true}
    Pod shop/cart-d: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
end: 2h
ended: stalled
want: {exit: 1, causes: [BudgetPeerUnready shop/cart-d confirmed]}
