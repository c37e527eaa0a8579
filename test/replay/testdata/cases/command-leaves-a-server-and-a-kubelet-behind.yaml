absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
  5m: {Node m1: &new {status.nodeInfo.kubeletVersion: v1.34.3}, Node w1: *new, Node w2: {status.nodeInfo.kubeletVersion: v1.340.0}}
command: {started: 1m, ended: 6m}
expect: "1.34"
servers: {30s: [v1.33.4], 6m: [v1.33.4, v1.34.3]}
end: 11m
ended: finished
want: {exit: 1, checks: {expected version: fail}, causes: [VersionSkew w2 confirmed, VersionNotReached kube-api confirmed, VersionNotReached w2 confirmed]}
