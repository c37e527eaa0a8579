follows: 32m
end: 33m
ended: finished
timeline:
  2m:
    Event openshift-etcd/a: {type: Normal, reason: RevisionTriggered, count: 2, involvedObject: {kind: Deployment, namespace: openshift-etcd, name: a}}
    Event openshift-dns/b: {type: Normal, reason: SuccessfulCreate, message: "(combined from similar events): Created pod: b", count: 2, involvedObject: {kind: DaemonSet, namespace: openshift-dns, name: b}}
  5m:
    Event openshift-etcd/a: {count: 40}
    Event openshift-dns/b: {count: 250}
want: {exit: 0, checks: {pathologically: warn}, causes: [EventRepeating openshift-etcd/a confirmed healed]}
