follows: 1m
unlisted: [Lease]
logs:
  - {namespace: openshift-cluster-version, pod: cvo-a, container: c, previous: true, text: "2026-01-05T10:00:50Z I0105 10:00:50.1 1 leaderelection.go:278] failed to renew lease openshift-cluster-version/version: timed out\n"}
  - {namespace: openshift-cluster-version, pod: cvo-a, container: c, text: "I0105 10:01:20.1 1 leaderelection.go:346] lock is held by m1_first and has not yet expired\nI0105 10:02:20.1 1 leaderelection.go:253] successfully acquired lease openshift-cluster-version/version\n"}
end: 3m
ended: timeout
dump: {exit: 0, causes: [Unknown version unknown]}
