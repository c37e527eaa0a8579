follows: 22m
timeline:
  0s: {MachineConfigPool worker: {spec.paused: true}}
end: 23m
ended: finished
want: {exit: 0, state: workers-behind, checks: {pools complete: warn, degraded after upgrade: pass}, causes: [PoolPaused worker confirmed preexisting]}
