# No annotation says when this drain ends. Its last pod leaves after 15 minutes; the rest is writing the OS.
follows: 22m
timeline:
  0s:
    Node w1: {machine: {desiredDrain: "", lastAppliedDrain: ""}}
    Pod shop/batch-a: {spec.nodeName: w1, status.phase: Running, Ready: true}
  23m:
    Node w1: {spec.unschedulable: true, machine: {desiredConfig: new, state: Working}}
    Pod shop/batch-a: {metadata.deletionTimestamp: "2026-01-05T10:53:00Z", metadata.deletionGracePeriodSeconds: 1800}
  38m:
    Pod shop/batch-a: {deleted: true}
  50m:
    Node w1: {spec.unschedulable: false, machine: {currentConfig: new, state: Done}}
    MachineConfigPool worker: {status.configuration.name: new, updated: [2, 2]}
end: 51m
ended: finished
want: {exit: 0, checks: {drains: warn}, causes: [PodStuckTerminating shop/batch-a confirmed healed], says: [the drain of w1 took 15m, grace period of 30m]}
