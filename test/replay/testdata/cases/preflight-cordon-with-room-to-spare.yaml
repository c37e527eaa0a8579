preflight: ""
timeline:
  0s:
    MachineConfigPool worker: {spec.maxUnavailable: 100%}
    Node w1: {spec.unschedulable: true}
end: 1s
ended: finished
want: {exit: 1, checks: {Nodes are ready: fail}, causes: [PoolNoCapacity worker confirmed], says: [never picks, uncordon w1], never: [raise the pool]}
