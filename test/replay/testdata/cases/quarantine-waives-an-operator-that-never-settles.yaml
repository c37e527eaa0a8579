follows: 32m
timeline:
  31m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: some pods are down"}
config:
  quarantine:
    - {cause: OperatorUnhealthy, subject: ClusterOperator/dns, expires: 2999-01-01}
end: 2h
ended: finished
want: {exit: 0, checks: {not degraded after upgrade: warn}, causes: [OperatorUnhealthy dns likely]}
