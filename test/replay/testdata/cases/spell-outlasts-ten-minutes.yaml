follows: 32m
timeline:
  0s:
    ClusterOperator storage: {version: 4.20.1, Available: true, Degraded: false, Progressing: false}
  3m:
    ClusterOperator storage: {Available: "False Deploying: no replica"}
  14m:
    ClusterOperator storage: {Available: true}
end: 33m
ended: finished
want: {exit: 1, checks: {clusteroperator/storage: fail}, causes: [OperatorUnhealthy storage likely healed], says: ["over the limit of 10m for one spell, from the default"]}
