follows: 32m
timeline:
  33m:
    ClusterOperator dns: {Available: "False DNSUnavailable: no pod"}
end: 43m
ended: finished
want: {exit: 1, checks: {clusteroperator/dns: fail}, causes: [OperatorUnhealthy dns likely], awaited: false}
