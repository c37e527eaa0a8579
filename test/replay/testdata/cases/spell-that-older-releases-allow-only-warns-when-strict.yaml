follows: 32m
config: {strict: true}
timeline:
  3m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: a pod is restarting"}
  7m:
    ClusterOperator dns: {Degraded: false}
end: 33m
ended: finished
want: {exit: 0, checks: {clusteroperator/dns: warn}, causes: [OperatorUnhealthy dns likely healed]}
