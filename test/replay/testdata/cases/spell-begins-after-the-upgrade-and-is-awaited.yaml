follows: 32m
timeline:
  33m:
    ClusterOperator dns: {Available: "False DNSUnavailable: no pod"}
end: 40m
ended: interrupted
want: {exit: 3, checks: {clusteroperator/dns: inconclusive}, causes: [OperatorUnhealthy dns likely], over: true, awaited: true}
