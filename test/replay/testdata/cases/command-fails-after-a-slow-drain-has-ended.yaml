absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
  2m: {Node w2: {spec.unschedulable: true}}
  2m1s: {Pod shop/app-a: {metadata.deletionTimestamp: "2026-01-05T10:02:31Z"}}
  7m30s: {Pod shop/app-a: {deleted: true}}
command: {started: 1m, ended: 8m, failure: exit status 255, tail: "ssh: connect to host w2: no route"}
end: 8m1s
ended: finished
want: {exit: 1, checks: {command succeeds: fail}, causes: [CommandFailed upgrade likely]}
