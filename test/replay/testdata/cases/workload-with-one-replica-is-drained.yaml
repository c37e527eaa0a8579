follows: 32m
end: 33m
ended: finished
timeline:
  0s:
    Deployment shop/cart: {generation: [1, 1], pods: [1, 1, 1]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: m1, Ready: true}
  17m10s:
    Pod shop/cart-a: {deleted: true}
  17m11s:
    Deployment shop/cart: {pods: [1, 0, 1]}
  17m40s:
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    Deployment shop/cart: {pods: [1, 1, 1]}
want:
  exit: 0
  checks: {Workloads stay: warn, Workloads are ready: pass}
  causes: [WorkloadUnavailable shop/cart confirmed healed]
  says: [had no ready pod for 29s, The drain of m1 took its last ready pod]
