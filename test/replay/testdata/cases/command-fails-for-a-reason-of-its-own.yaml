absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
    PodDisruptionBudget shop/app: {selects: app, healthy: [1, 1, 2, 0], spec.maxUnavailable: 1}
  2m: {Node w2: {spec.unschedulable: true}}
command: {started: 1m, ended: 2m5s, failure: exit status 255, tail: "ssh: connect to host w2: no route"}
end: 2m6s
ended: finished
want: {exit: 1, checks: {command succeeds: fail}, causes: [CommandFailed upgrade likely], says: ["exit status 255: ssh: connect"]}
