config: {exceptions: [{operator: dns, condition: Available, reason: "NoPods.*", maxDuration: 5m, expires: "2026-01-05"}]}
follows: 32m
timeline:
  25m: {ClusterOperator dns: {Available: False NoPodsYet}}
  28m: {ClusterOperator dns: {Available: true}}
end: 33m
ended: finished
want: {exit: 0, checks: {clusteroperator/dns: pass}}
