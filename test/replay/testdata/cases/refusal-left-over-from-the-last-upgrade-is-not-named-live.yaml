follows: 1m
timeline:
  1m5s:
    ClusterVersion version: {ReleaseAccepted: 'False PreconditionChecks: Preconditions failed for payload loaded version="4.20.1" image="example.com/release@sha256:4.20.1": Precondition "ClusterVersionUpgradeable" failed because of "UpdateInProgress": An update is already in progress'}
end: 1m10s
want: {exit: 3, live: []}
