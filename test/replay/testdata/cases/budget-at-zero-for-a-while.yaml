follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [2, 2, 2]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
  22m:
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w2, Ready: false}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 2, 0]}
end: 30m
want: {exit: 3, live: []}
