follows: 32m
timeline:
  33m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: some pods are down"}
config:
  quarantine:
    - {cause: OperatorUnhealthy, subject: ClusterOperator/dns, expires: 2999-01-01}
end: 2h
ended: finished
want: {exit: 0, checks: {clusteroperator/dns: warn}, causes: [OperatorUnhealthy dns likely]}
