follows: 22m
timeline:
  23m:
    Node w1: {machine: {desiredConfig: new, state: Degraded, reason: "unexpected on-disk state validating against old: content mismatch for file \"/etc/hosts\""}}
    MachineConfigPool worker: {Degraded: true}
  33m:
    ClusterOperator machine-config: {Degraded: "True RequiredPoolsFailed: pool worker is not ready"}
end: 40m
ended: fail-fast
want: {exit: 1, checks: {pools complete: fail}, causes: [NodeUpdateFailed w1 confirmed], victims: [machine-config], says: [content mismatch]}
