follows: 16m
timeline:
  0s:
    MachineConfigPool master: {spec.paused: true}
  30m:
    MachineConfigPool worker: {status.configuration.name: new, updated: [2, 2]}
end: 2h10m
ended: stalled
want: {exit: 1, state: stuck, causes: [PoolPaused master confirmed preexisting], victims: [machine-config]}
