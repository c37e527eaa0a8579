# The pod terminates through half of the drain, but neither long enough by the middle nor until near the end.
follows: 22m
timeline:
  0s:
    Pod shop/batch-a: {spec.nodeName: w1, status.phase: Running, Ready: true}
  23m:
    Node w1: {spec.unschedulable: true, machine: {desiredConfig: new, state: Working, desiredDrain: drain-new}}
  29m:
    Pod shop/batch-a: {metadata.deletionTimestamp: "2026-01-05T10:59:00Z", metadata.deletionGracePeriodSeconds: 1800}
  39m:
    Pod shop/batch-a: {deleted: true}
  43m:
    Node w1: {machine: {lastAppliedDrain: drain-new}}
  45m:
    Node w1: {spec.unschedulable: false, machine: {currentConfig: new, state: Done}}
    MachineConfigPool worker: {status.configuration.name: new, updated: [2, 2]}
end: 46m
ended: finished
want: {exit: 0, checks: {drains: warn}, causes: [PodStuckTerminating shop/batch-a confirmed healed], says: [the drain of w1 took 20m]}
