follows: 32m
end: 33m
ended: finished
timeline:
  0s:
    Event openshift-etcd/a: {reason: SyncFailed, message: no luck, count: 15, involvedObject: {kind: Deployment, namespace: openshift-etcd, name: a}}
    Event openshift-etcd/b: {reason: Other, count: 15, involvedObject: {kind: Deployment, namespace: openshift-etcd, name: b}}
    Event openshift-etcd/c: {reason: ProbeError, count: 2, involvedObject: {kind: Pod, namespace: openshift-etcd, name: c}}
  5m:
    Event openshift-etcd/a: {count: 36}
    Event openshift-etcd/b: {count: 35}
    Event openshift-etcd/c: {count: 90}
want: {exit: 1, checks: {pathologically: fail}, causes: [EventRepeating openshift-etcd/a confirmed healed], says: [happened 21 times, no luck]}
