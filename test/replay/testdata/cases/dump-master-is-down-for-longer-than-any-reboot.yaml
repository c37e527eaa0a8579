follows: 18m
timeline:
  20m:
    ClusterOperator etcd: {Degraded: 'True NodeController_MasterNodesReady: node "m1" not ready since'}
end: 50m
dump: {exit: 1, state: stuck, checks: {clusteroperator/etcd: fail}, causes: [NodeNotReady m1 confirmed]}
