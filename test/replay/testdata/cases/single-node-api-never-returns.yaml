follows: 17m
timeline:
  0s:
    Infrastructure cluster: {status.controlPlaneTopology: SingleReplica}
outages: [[18m, 80m]]
gaps: {ClusterVersion: [18m, 80m], ClusterOperator: [18m, 80m], Node: [18m, 80m], MachineConfigPool: [18m, 80m], Lease: [18m, 80m]}
end: 80m
ended: timeout
want: {exit: 1, checks: {connection/new: fail}, causes: [APIUnavailable kube-api confirmed], says: [did not come back]}
