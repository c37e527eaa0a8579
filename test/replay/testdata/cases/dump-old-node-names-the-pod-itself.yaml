follows: 23m
timeline:
  16m:
    MachineConfigPool worker: {Updated: false}
  35m:
    Node w1: {machine: {state: Degraded, reason: 'failed to drain node (5 tries): timed out waiting for the condition: error when evicting pod "db-0": global timeout reached: 1m30s'}}
end: 40m
ended: timeout
dump: {exit: 0, checks: {drains: warn}, causes: [DrainBlocked db-0 likely]}
