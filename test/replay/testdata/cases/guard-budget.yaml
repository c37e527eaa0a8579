follows: 17m
timeline:
  0s:
    Pod openshift-machine-config-operator/machine-config-controller-a: {deleted: true}
    Pod openshift-dns-operator/dns-operator-a: {deleted: true}
    Pod openshift-etcd/etcd-guard-m1: {metadata.labels: {app: guard}, spec.nodeName: m1, status.phase: Running, Ready: true}
  16m:
    Pod openshift-etcd/etcd-guard-m2: {metadata.labels: {app: guard}, spec.nodeName: m2, status.phase: Running, Ready: false}
    PodDisruptionBudget openshift-etcd/etcd-guard-pdb: {selects: guard, spec.minAvailable: 2, healthy: [1, 2, 2, 0]}
config: {budgets: {poolRound: 3h}}
end: 2h
ended: stalled
want: {exit: 1, causes: [BudgetPeerUnready openshift-etcd/etcd-guard-m2 confirmed, Unknown worker unknown], victims: [machine-config], says: [member on m2, never delete a guard pod], never: [delete pod etcd-guard]}
