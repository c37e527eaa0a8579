follows: 11m
timeline:
  0s:
    ClusterOperator console: {version: 4.20.1, Available: true, Degraded: false, Progressing: false}
  12m:
    PodNetworkConnectivityCheck openshift-network-diagnostics/network-check-source-w2-to-network-check-target-w1: {Reachable: "False TCPConnectError: dial tcp 10.128.0.4:8080: i/o timeout"}
  14m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: context deadline exceeded"}
    ClusterOperator console: {Available: "False RouteHealth_FailedGet: the server is currently unable to handle the request"}
end: 2h
ended: stalled
want: {exit: 1, causes: [PodNetworkDown w1 confirmed], victims: [console, dns]}
dump: {exit: 1, causes: [PodNetworkDown w1 confirmed]}
