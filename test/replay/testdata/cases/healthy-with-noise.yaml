# None of this is a fault of the upgrade.
follows: 32m
timeline:
  0s:
    Pod shop/cart-a: {owner: Deployment/cart, spec.nodeName: w1, Ready: false, status.containerStatuses: [{name: cart, restartCount: 900, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]}
    Event default/w1.1: {type: Warning, reason: FailedToDrain, involvedObject: {kind: Node, name: w1}, lastTimestamp: "2026-01-05T08:00:00Z"}
    ClusterOperator third-party: {version: v7, Available: true, Degraded: false, Progressing: false}
    Node joining: {Ready: false}
  2m:
    ClusterVersion version: {Upgradeable: False UpdateInProgress, Failing: "True UpdatePayloadFailed: Could not update deployment \"a/b\" (5 of 31)"}
    Node joining: {Ready: true}
  2m0.05s:
    ClusterVersion version: {Failing: false}
  5m:
    Node joining: {Ready: false}
  6m:
    Node joining: {deleted: true}
outages: [[18m, 18m0.4s]]
end: 33m
ended: finished
want: {exit: 0, checks: {Operator upgrade third-party: skip, connection/new: pass, unready: pass}}
dump: {exit: 0, state: completed}
