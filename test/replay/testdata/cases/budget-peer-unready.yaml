# Its OVN address matches, on a dual-stack cluster.
follows: 23m
timeline:
  0s:
    Deployment shop/cart: {pods: [2, 1, 2]}
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: true}
    Pod shop/cart-b: {owner: Deployment/cart, spec.nodeName: w2, Ready: false, status.podIP: 10.129.2.49, metadata.annotations: {k8s.ovn.org/pod-networks: '{"default":{"ip_addresses":["fd01::5/64","10.129.2.49/23"]}}'}}
    PodDisruptionBudget shop/cart: {selects: cart, spec.minAvailable: 1, healthy: [1, 1, 2, 0]}
end: 2h
ended: stalled
want: {exit: 1, causes: [BudgetPeerUnready shop/cart-b confirmed preexisting], says: [leave the PDB alone]}
