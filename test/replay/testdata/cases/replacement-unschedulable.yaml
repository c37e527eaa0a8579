follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [2, 2, 2]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
  23m:
    Pod shop/cart-c: {owner: Deployment/cart, status.phase: Pending, PodScheduled: "False Unschedulable: 0/3 nodes are available: 1 node(s) didn't match pod anti-affinity rules"}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 2, 0]}
end: 2h
ended: stalled
want: {exit: 1, causes: [PodUnschedulable shop/cart-c confirmed], says: [anti-affinity]}
