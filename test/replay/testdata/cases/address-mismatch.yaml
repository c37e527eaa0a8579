follows: 23m
timeline:
  0s:
    Deployment web/router: {pods: [2, 2, 2]}
    Pod web/router-a: {owner: Deployment/router, spec.nodeName: w1, Ready: true}
  20m:
    Pod web/router-b: {owner: Deployment/router, spec.nodeName: w2, Ready: false, status.podIP: 10.129.2.49, metadata.annotations: {k8s.ovn.org/pod-networks: '{"default":{"ip_address":"10.129.2.67/23"}}'}}
    PodDisruptionBudget web/router: {selects: router, spec.maxUnavailable: 50%, healthy: [1, 1, 2, 0]}
end: 2h
ended: stalled
want: {exit: 1, causes: [PodAddressMismatch web/router-b confirmed], says: ["10.129.2.49, but OVN programmed 10.129.2.67", oc -n web delete pod router-b]}
