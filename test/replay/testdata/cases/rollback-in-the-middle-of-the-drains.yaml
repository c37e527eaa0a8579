follows: 18m
timeline:
  18m30s:
    ClusterVersion version: {request: 4.20.0}
  18m40s:
    ClusterVersion version: {accept: 4.20.0, Progressing: "True: Working towards 4.20.0"}
  19m:
    ClusterOperator dns: {Progressing: "True Reconciling: a node is away"}
    ClusterOperator etcd: {Progressing: true}
  21m:
    ClusterOperator dns: {Progressing: false}
    Node m1: {Ready: true, spec.unschedulable: false, machine: {currentConfig: new, state: Done, desiredDrain: uncordon-new, lastAppliedDrain: uncordon-new}}
  30m:
    ClusterOperator etcd: &back {version: 4.20.0, Progressing: false}
  55m:
    ClusterVersion version: {Progressing: "True: Working towards 4.20.0: waiting on dns"}
  57m:
    ClusterOperator dns: *back
    MachineConfigPool master: {spec.configuration.name: old}
    MachineConfigPool worker: {spec.configuration.name: old, updated: [2, 2]}
  58m:
    Node m1: {Ready: Unknown, machine: {desiredConfig: old, state: Working}}
  60m:
    Node m1: {Ready: true, machine: {currentConfig: old, state: Done}}
    MachineConfigPool master: {updated: [1, 1]}
    ClusterOperator machine-config: {Progressing: false}
    ClusterVersion version: {complete: true, Progressing: false}
end: 61m
ended: finished
want: {exit: 0, state: completed, checks: {Operator upgrade dns: pass, go unready: pass}}
