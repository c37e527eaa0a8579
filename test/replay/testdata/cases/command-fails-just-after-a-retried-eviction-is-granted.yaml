absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
  2m: {Node w2: {spec.unschedulable: true}}
  2m5s: {Pod shop/app-a: {metadata.deletionTimestamp: "2026-01-05T10:02:35Z"}}
command:
  started: 1m
  ended: 2m8s
  failure: exit status 255
  tail: |
    error when evicting pods/"app-a" -n "shop" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.
    ssh: connect to host w1: no route
end: 2m9s
ended: finished
want: {exit: 1, checks: {command succeeds: fail}, causes: [CommandFailed upgrade likely]}
