follows: 32m
timeline:
  26m:
    ClusterOperator dns: {Degraded: False Flapped}
gaps: {ClusterOperator: [23m, 26m]}
end: 33m
ended: finished
config: {strict: true}
want: {exit: 3, checks: {clusteroperator/dns: inconclusive, clusteroperator/etcd: pass}}
