# That pod has been failing for a day, so it is not why the operator complains now.
follows: 32m
timeline:
  0s:
    Pod openshift-dns/debug-a: {owner: Deployment/debug, spec.nodeName: m1, Ready: false, status.containerStatuses: [{name: c, restartCount: 99, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]}
  25m: {ClusterOperator dns: {Degraded: "True ApplyFailed: could not apply: must specify a handler type"}}
  27m: {ClusterOperator dns: {Degraded: false}}
end: 33m
ended: finished
config: {strict: true}
want: {exit: 1, checks: {clusteroperator/dns: fail}, causes: [OperatorUnhealthy dns likely healed], never: [debug-a]}
