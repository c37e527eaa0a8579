# Neither is the upgrade's doing.
follows: 32m
end: 33m
ended: finished
timeline:
  0s:
    Deployment shop/cart: {generation: [1, 1], pods: [1, 1, 1]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w2, Ready: true}
    Deployment shop/till: {generation: [1, 1], pods: [1, 1, 1]}
  5m:
    Pod shop/cart-a: {Ready: false}
    Deployment shop/cart: {pods: [1, 0, 1]}
  6m:
    Pod shop/cart-a: {Ready: true}
    Deployment shop/cart: {pods: [1, 1, 1]}
  17m10s:
    Deployment shop/till: {generation: [2, 2], pods: [0, 0, 0]}
want:
  exit: 0
  checks: {Workloads stay: pass, Workloads are ready: pass}
