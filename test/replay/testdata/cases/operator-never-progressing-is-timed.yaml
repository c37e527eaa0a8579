follows: 10m
timeline:
  35m:
    ClusterOperator dns: {version: 4.20.1}
end: 36m
ended: interrupted
want: {exit: 3, checks: {Operator upgrade dns: warn}, causes: [OperatorSlow dns likely healed], says: ["dns reached 4.20.1 in 25m, after 8m50s queued"]}
