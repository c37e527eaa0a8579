follows: 18m
unlisted: [Node, MachineConfigPool]
timeline:
  20m:
    ClusterOperator etcd: {Degraded: "True NodeController_MasterNodesReady: The master nodes not ready: node \"m1.example.com\" not ready since 2026-01-05"}
end: 30m
ended: interrupted
want: {exit: 1, causes: [NodeNotReady m1.example.com likely], victims: [etcd, machine-config]}
