# Both have been broken since yesterday, and a second check is of a node that has gone.
follows: 11m
timeline:
  0s:
    PodNetworkConnectivityCheck openshift-network-diagnostics/network-check-source-w2-to-network-check-target-w1: &unreachable {Reachable: "False TCPConnectError: i/o timeout"}
    APIService v1.old.example.com: {spec.group: old.example.com, spec.service: {namespace: openshift-dns, name: old}, Available: False MissingEndpoints}
  12m:
    PodNetworkConnectivityCheck openshift-network-diagnostics/network-check-source-w2-to-network-check-target-gone: *unreachable
  14m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: context deadline exceeded"}
end: 2h
ended: stalled
want: {exit: 1, causes: [OperatorUnhealthy dns likely]}
