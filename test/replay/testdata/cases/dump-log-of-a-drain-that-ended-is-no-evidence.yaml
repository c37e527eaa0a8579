follows: 23m
timeline:
  16m:
    MachineConfigPool worker: {Updated: false}
  83m:
    Node w1: {machine: {state: Degraded, reason: "failed to drain node: w1 after 1 hour"}}
    MachineConfigPool worker: {Degraded: true, NodeDegraded: 'True: Node w1 is reporting: "failed to drain node: w1 after 1 hour"'}
logs:
  - namespace: openshift-machine-config-operator
    pod: machine-config-controller-a
    container: c
    text: |
      E0105 11:29:00.1 1 drain_controller.go:152] error when evicting pods/"kafka-0" -n "bus" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
      I0105 11:29:30.1 1 drain_controller.go:182] node w1: Drain failed. Waiting 1 minute then retrying. Error message from drain: error when evicting pods/"kafka-0" -n "bus": global timeout reached: 1m30s
      I0105 11:29:50.1 1 drain_controller.go:182] node w1: operation successful; applying completion annotation
end: 90m
ended: fail-fast
dump: {exit: 1, causes: [DrainBlocked worker unknown], never: [kafka-0]}
