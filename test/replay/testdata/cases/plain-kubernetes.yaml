absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  5m:
    Node w1: {Ready: false}
end: 10m
ended: timeout
want: {exit: 1, checks: {acknowledges: skip, completes upgrade: skip, pools complete: skip, connection/new: pass, unready: fail}, causes: [NodeNotReady w1 confirmed], says: [kubectl describe node w1]}
