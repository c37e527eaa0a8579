follows: 8m
timeline:
  9m:
    ClusterVersion version: {request: 4.20.2, ReleaseAccepted: 'False PreconditionChecks: Precondition "ClusterVersionUpgradeable" failed because of "Hold": not now'}
end: 15m
dump: {exit: 1, checks: {acknowledges: fail}, causes: [PreconditionFailed version confirmed], says: [4.20.2 was requested during the upgrade]}
