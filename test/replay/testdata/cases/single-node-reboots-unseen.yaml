follows: 32m
end: 33m
ended: finished
timeline:
  0s: {Infrastructure cluster: {status.controlPlaneTopology: SingleReplica}}
  3m: {ClusterOperator dns: {Available: "False NoPod: restarting"}}
  6m: {ClusterOperator dns: {Available: true}}
want: {exit: 0, checks: {dns stays available: warn, drains: skip}, causes: [OperatorUnhealthy dns likely healed]}
