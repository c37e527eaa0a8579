plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m50s:
    Deployment kube-system/coredns: {pods: [1, 1, 2], ReplicaFailure: "True FailedCreate: exceeded quota: pods"}
    Pod kube-system/coredns-a: {deleted: true}
end: 14m
ended: finished
want: &broken {exit: 1, causes: [OperandFailing kube-system/coredns confirmed], says: [exceeded quota]}
dump: *broken
