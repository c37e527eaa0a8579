# A pod that got ready before it was deleted does not show that replacing the unready one is in vain.
follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [2, 1, 2]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 2, 0]}
  100m:
    Pod shop/cart-c: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
  101m:
    Pod shop/cart-c: {Ready: true}
  102m:
    Pod shop/cart-c: {deleted: true}
  119m:
    Pod shop/cart-b: {deleted: true}
    Pod shop/cart-d: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
end: 2h
ended: stalled
want: {exit: 1, causes: [BudgetPeerUnready shop/cart-b confirmed preexisting healed], never: [cart-d]}
