preflight: ""
timeline:
  0s:
    MachineConfigPool worker: {spec.maxUnavailable: "2"}
    Node w3: {metadata.labels: {role: none}, Ready: true, machine: {currentConfig: old, desiredConfig: old, state: Done}}
end: 1s
ended: finished
want: {exit: 1, checks: {pools are not paused: fail}, causes: [PoolNoCapacity worker confirmed, NodeUpdateFailed w3 confirmed], says: [no pool selects it]}
