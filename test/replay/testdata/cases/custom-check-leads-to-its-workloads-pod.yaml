follows: 32m
end: 33m
ended: finished
config:
  checks:
    - {name: the cart is up, when: always, cel: object.status.readyReplicas > 0, object: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: cart}}
timeline:
  0s:
    Deployment shop/cart: {generation: [1, 1], pods: [1, 1, 1]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
  5m:
    Deployment shop/cart: {pods: [1, 0, 1]}
    Pod shop/cart-a: {deleted: true}
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w1, Ready: false, status.phase: Pending, image: "cart:1", waiting: "ImagePullBackOff: manifest unknown"}
outcomes:
  the cart is up: {0s: "", 5m: the expression is false}
want:
  exit: 1
  checks: {the cart is up: fail}
  causes: [ImageUnavailable shop/cart-b likely, WorkloadUnavailable shop/cart likely]
