follows: 32m
timeline:
  30m: {ClusterOperator dns: {Progressing: "True Reconciling: waiting for a load balancer"}}
end: 37m
ended: finished
want: {exit: 1, checks: {degraded after upgrade: fail}, causes: [OperatorUnhealthy dns likely], says: [dns had not settled 5m after]}
