follows: 1m
unlisted: [Lease]
logs:
  - {namespace: openshift-cluster-version, pod: cvo-a, container: c, previous: true, text: "2026-01-05T10:00:50Z I0105 10:00:50.1 1 leaderelection.go:278] failed to renew lease openshift-cluster-version/version: timed out\n"}
  - {namespace: openshift-cluster-version, pod: cvo-a, container: c, text: "I0105 10:01:20.1 1 leaderelection.go:346] lock is held by m1_first and has not yet expired\n"}
end: 3m
ended: timeout
dump: {exit: 0, state: requested, causes: [CVOLeaderAbsent openshift-cluster-version/version likely], says: [lock is held by m1_first, for 2m10s, a time that the snapshot does not show]}
