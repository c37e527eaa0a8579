follows: 32m
end: 33m
ended: finished
timeline:
  0s:
    Pod ours/canary-a: {owner: Deployment/canary, spec.nodeName: w1, Ready: true}
    Pod ours/canary-b: {owner: Deployment/canary, spec.nodeName: w2, Ready: true}
  23m10s:
    Pod ours/canary-a: {deleted: true}
  23m20s:
    Pod ours/canary-c: {owner: Deployment/canary, spec.nodeName: w2, Ready: true}
  30m:
    Pod ours/canary-x: {owner: DaemonSet/canary, spec.nodeName: w1, Ready: false}
canaries: {Deployment: changed, DaemonSet: unready, StatefulSet: replaced, ConfigMap: gone, Secret: changed}
want:
  exit: 1
  checks: {Canary Deployment comes: fail, Canary DaemonSet: fail, Canary StatefulSet: fail, Canary ConfigMap: fail, Canary Secret: fail}
  causes: [&c CanaryDisrupted ours/canary confirmed, *c, *c, *c, *c]
  says: [Pod canary-x on w1 is unready]
