follows: 15m
absent: [MachineConfigPool]
unlisted: [Node]
timeline:
  16m:
    ClusterOperator machine-config: {Degraded: 'True RenderConfigFailed: configmap "user-ca-bundle" not found'}
  1h59m:
    ClusterOperator etcd: {Degraded: 'True NodeController_MasterNodesReady: node "m1" not ready since 2026-01-05 11:58:00 +0000 UTC'}
end: 2h
ended: stalled
want: {exit: 1, causes: [OperatorUnhealthy machine-config likely, NodeNotReady m1 likely], says: [user-ca-bundle]}
