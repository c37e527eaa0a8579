follows: 0s
timeline:
  0s:
    PodDisruptionBudget openshift-dns/dns: {selects: dns-default, spec.minAvailable: 1, healthy: [3, 1, 3, 2]}
    Pod shop/api-a: {owner: Deployment/api, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget shop/api: {selects: api, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
end: 30s
ended: timeout
preflight: ""
dump: {exit: 3, checks: {Disruption budgets: inconclusive}, says: [poddisruptionbudgets were collected only in part]}
