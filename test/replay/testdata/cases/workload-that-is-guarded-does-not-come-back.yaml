follows: 32m
end: 33m
ended: finished
config: {workloads: [all]}
timeline:
  0s:
    Deployment shop/cart: {generation: [1, 1], pods: [1, 1, 1]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: m1, Ready: true}
  17m10s:
    Pod shop/cart-a: {deleted: true}
  17m11s:
    Deployment shop/cart: {pods: [1, 0, 1]}
  17m12s:
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w1, Ready: false, status.phase: Pending, image: "cart:1", waiting: "ImagePullBackOff: manifest unknown"}
want:
  exit: 1
  checks: {Workloads stay: fail, Workloads are ready: fail}
  causes: [ImageUnavailable shop/cart-b confirmed, WorkloadUnavailable shop/cart confirmed]
