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
  28m10s:
    Pod ours/canary-b: {deleted: true}
  28m20s:
    Pod ours/canary-d: {owner: Deployment/canary, spec.nodeName: w1, Ready: true}
  28m30s:
    Pod ours/canary-c: {deleted: true}
canaries: {}
want: {exit: 0, checks: {never drops below: pass, Canary Secret: pass}}
