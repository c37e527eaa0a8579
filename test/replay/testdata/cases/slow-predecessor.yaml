# dns is at work when the time runs out, but needs only 90 s.
config: {budgets: {completion: {warn: 15m, fail: 19m}}}
follows: 2m
timeline:
  19m:
    ClusterOperator etcd: {version: 4.20.1, Progressing: false}
    ClusterOperator dns: {Progressing: true}
  20m10s:
    ClusterVersion version: {Failing: "True ClusterOperatorNotAvailable: Cluster operator dns is still updating"}
  20m30s:
    ClusterOperator dns: {version: 4.20.1, Progressing: false}
  21m:
    ClusterOperator machine-config: {version: 4.20.1}
    ClusterVersion version: {complete: true, Failing: false, Progressing: false}
end: 22m
ended: finished
want: {exit: 1, checks: {reasonable time: fail, completes upgrade: pass, Operator upgrade etcd: pass}, causes: [OperatorSlow etcd likely healed], victims: [dns], says: [Where the time went, dns is still updating]}
