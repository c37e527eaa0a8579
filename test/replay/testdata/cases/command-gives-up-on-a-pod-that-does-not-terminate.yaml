absent: [ClusterVersion, ClusterOperator, MachineConfigPool, Infrastructure]
timeline:
  0s:
    Node m1: &old {machine: {currentConfig: "", desiredConfig: "", desiredDrain: "", state: ""}, status.nodeInfo.kubeletVersion: v1.33.4}
    Node w1: *old
    Node w2: *old
    Pod shop/app-a: {owner: Deployment/app, spec.nodeName: w2, Ready: true}
  2m: {Node w2: {spec.unschedulable: true}}
  2m1s: {Pod shop/app-a: {metadata.deletionTimestamp: "2026-01-05T10:02:31Z", metadata.finalizers: [example.com/hold]}}
command:
  started: 1m
  ended: 4m
  failure: exit status 1
  tail: |
    error when waiting for pod "app-a" in namespace "shop" to terminate: context deadline exceeded
end: 4m1s
ended: finished
want: {exit: 1, checks: {command succeeds: fail}, causes: [PodStuckTerminating shop/app-a confirmed]}
