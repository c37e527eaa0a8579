preflight: ""
timeline:
  0s:
    MachineConfigPool worker: {spec.maxUnavailable: 100%}
    Node w1: {spec.unschedulable: true}
end: 1s
ended: finished
want: {exit: 0, checks: {Nodes are ready: warn}}
