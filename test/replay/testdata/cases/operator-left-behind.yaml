follows: 32m
timeline:
  0s:
    ClusterOperator insights: {version: 4.20.0, Available: true, Degraded: false, Progressing: false}
end: 33m
ended: finished
want: {exit: 1, checks: {Operator upgrade insights: fail}, causes: [Unknown insights unknown], says: [still reports 4.20.0]}
