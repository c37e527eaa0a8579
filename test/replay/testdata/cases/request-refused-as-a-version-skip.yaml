# An operator's Upgradeable=False is not what this refusal is about.
follows: 1m
timeline:
  0s:
    ClusterOperator etcd: {Upgradeable: False Unrelated}
  1m5s:
    ClusterVersion version: {ReleaseAccepted: "False PreconditionChecks: Precondition \"ClusterVersionGiantHop\" failed because of \"MultipleMinorVersionsUpdate\": no"}
end: 11m
ended: unaccepted
want: {exit: 1, state: rejected, causes: [PreconditionFailed version confirmed], says: [precondition ClusterVersionGiantHop], never: [etcd]}
