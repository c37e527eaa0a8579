follows: 1m
timeline:
  30s:
    Lease openshift-cluster-version/version: {renewing: false}
    Pod openshift-cluster-version/cluster-version-operator-a: {Ready: false, status.containerStatuses: [{name: cluster-version-operator, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 255, message: "cannot load payload"}}}]}
end: 11m
ended: unaccepted
want: {exit: 1, causes: [CVOLeaderAbsent openshift-cluster-version/version confirmed], says: [never released, cannot load payload]}
dump: {exit: 0, state: requested, checks: {acknowledges: warn}, causes: [CVOLeaderAbsent openshift-cluster-version/version confirmed]}
