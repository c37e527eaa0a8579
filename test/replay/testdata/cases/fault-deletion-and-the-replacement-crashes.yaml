follows: 8m
faults: [{spec: "delete-pods@after:3m,operator=dns", from: 4m, pods: [{namespace: openshift-dns-operator, name: dns-operator-a, workload: Deployment/dns-operator}]}]
timeline:
  4m1s:
    Pod openshift-dns-operator/dns-operator-a: {deleted: true}
    Pod openshift-dns-operator/dns-operator-b: {owner: Deployment/dns-operator, spec.nodeName: m1, Ready: false, status.containerStatuses: [{name: operator, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 2}}}]}
end: 13m
ended: fail-fast
want: {exit: 1, checks: {fault/delete-pods: fail}, causes: [OperandFailing openshift-dns-operator/dns-operator-b confirmed]}
