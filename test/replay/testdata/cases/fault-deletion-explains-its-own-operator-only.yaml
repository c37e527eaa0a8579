follows: 33m
faults: [{spec: "delete-pods@after:3m,operator=dns", from: 4m, pods: [{namespace: openshift-dns-operator, name: dns-operator-a, workload: Deployment/dns-operator}]}]
timeline:
  4m1s:
    Pod openshift-dns-operator/dns-operator-a: {deleted: true}
    ClusterOperator dns: &degraded {Degraded: true}
    ClusterOperator machine-config: *degraded
  4m40s:
    Pod openshift-dns-operator/dns-operator-b: {owner: Deployment/dns-operator, spec.nodeName: m1, Ready: true}
    ClusterOperator dns: &well {Degraded: false}
    ClusterOperator machine-config: *well
end: 33m
ended: finished
want: {exit: 0, checks: {clusteroperator/dns: pass, clusteroperator/machine-config: warn, fault/delete-pods: pass}, causes: [OperatorUnhealthy machine-config likely healed]}
