follows: 32m
timeline:
  32m30s:
    ClusterOperator dns: {Available: "Unknown NoData: no data"}
end: 33m
ended: finished
want: {exit: 3, checks: {clusteroperator/dns: inconclusive}, awaited: true}
