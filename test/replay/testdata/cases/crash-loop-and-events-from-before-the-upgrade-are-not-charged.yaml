follows: 32m
end: 33m
ended: finished
timeline:
  0s:
    Pod openshift-insights/gatherer-a: {status.containerStatuses: [{name: c, restartCount: 100, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 2, reason: Error, message: out of luck}}}]}
    Event openshift-insights/old: {reason: SyncFailed, count: 500, involvedObject: {kind: Pod, namespace: openshift-insights, name: gatherer-a}}
  30m:
    Pod openshift-insights/gatherer-a: {status.containerStatuses: [{name: c, restartCount: 106, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 2, reason: Error, message: out of luck}}}]}
    Event openshift-insights/old: {count: 600}
want: {exit: 0, checks: {restart excessively: pass, pathologically: pass}}
