config: {strict: true, exceptions: [{operator: dns, condition: Degraded, maxDuration: 2m}]}
follows: 32m
timeline:
  25m: {ClusterOperator dns: {Degraded: True First}}
  26m30s: {ClusterOperator dns: {Degraded: True Second}}
  28m: {ClusterOperator dns: {Degraded: false}}
end: 33m
ended: finished
want: {exit: 1, checks: {clusteroperator/dns: fail}, causes: [OperatorUnhealthy dns likely healed], says: [its exception allows 2m]}
