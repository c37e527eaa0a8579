follows: 32m
timeline:
  0s:
    Pod openshift-infra/agent-a: {owner: DaemonSet/agent, spec.nodeName: w2, Ready: true}
  32m10s:
    Pod openshift-infra/agent-a: {Ready: false, crashes: 2}
end: 33m
ended: finished
want: {exit: 3, checks: {restart excessively: inconclusive}, says: [agent-a has been in a crash loop], awaited: true}
