follows: 32m
timeline:
  33m:
    ClusterOperator dns: {Available: "Unknown NoData: no data"}
end: 2h
ended: finished
want: &broken {exit: 1, checks: {clusteroperator/dns: fail}, causes: [OperatorUnhealthy dns likely], says: [Available=Unknown for 1h27m]}
dump: *broken
