follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [1, 1, 2], ReplicaFailure: 'True FailedCreate: pods "cart-b" is forbidden: exceeded quota: team, requested: pods=1, used: pods=4, limited: pods=4'}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
    ResourceQuota shop/team: {spec.hard: {pods: "4"}, status.used: {pods: "4"}}
end: 2h
ended: stalled
want: {exit: 1, causes: [QuotaExceeded shop/team confirmed preexisting], says: [It has used 4 of 4 pods, edit resourcequota team]}
