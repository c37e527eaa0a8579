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
  29m:
    Pod ours/canary-b: {Ready: false}
    Pod ours/canary-c: {Ready: false}
  32m:
    Pod ours/canary-b: {Ready: true}
canaries: {}
want: {exit: 1, checks: {never drops below: fail}, causes: [CanaryDisrupted ours/canary confirmed healed], says: [no ready pod for 3m, went down with its node]}
