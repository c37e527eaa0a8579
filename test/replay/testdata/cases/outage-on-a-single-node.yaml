follows: 32m
timeline:
  0s:
    Infrastructure cluster: {status.controlPlaneTopology: SingleReplica}
outages: [[18m, 21m]]
end: 33m
ended: finished
want: {exit: 0, checks: {connection/new: warn}, causes: [APIUnavailable kube-api confirmed healed], says: ["down at that moment: m1"]}
