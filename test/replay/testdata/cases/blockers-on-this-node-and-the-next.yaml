follows: 23m
timeline:
  0s:
    Pod mesh/gateway-a: {owner: Deployment/gateway, spec.nodeName: w1, Ready: true}
    PodDisruptionBudget mesh/gateway: {selects: gateway, spec.maxUnavailable: 0, healthy: [1, 1, 1, 0]}
    Pod shop/db-0: {owner: StatefulSet/db, spec.nodeName: w1, Ready: true, metadata.finalizers: [example.com/backup]}
    Pod queue/broker-0: {owner: StatefulSet/broker, spec.nodeName: w2, Ready: true}
    PodDisruptionBudget queue/one: {selects: broker, healthy: [3, 2, 3, 1]}
    PodDisruptionBudget queue/all: {spec.selector: {}, healthy: [3, 2, 3, 1]}
    Pod openshift-dns/dns-default-a: {owner: DaemonSet/dns-default, spec.nodeName: w1, Ready: true}
  23m1s:
    Pod shop/db-0: {metadata.deletionTimestamp: "2026-01-05T10:23:01Z"}
end: 2h
ended: stalled
want:
  exit: 1
  state: workers-behind
  checks: {drains: fail, pools complete: fail, completes upgrade: fail, reasonable time: pass}
  causes: [BudgetImpossible mesh/gateway confirmed preexisting, PodStuckTerminating shop/db-0 confirmed, BudgetOverlap queue/broker-0 confirmed preexisting]
  says: ["maxUnavailable: 0", finalizer example.com/backup, would block the drain of w2, although ClusterVersion says Completed]
  never: [dns-default-a, one more replica]
