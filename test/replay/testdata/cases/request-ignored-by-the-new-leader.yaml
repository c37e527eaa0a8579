follows: 1m
timeline:
  30s:
    Lease openshift-cluster-version/version: {renewing: false}
  2m:
    Lease openshift-cluster-version/version: {renewing: true, spec.holderIdentity: m1_second}
end: 11m
ended: unaccepted
want: {exit: 1, causes: [CVOLeaderAbsent openshift-cluster-version/version likely], says: [m1_first, m1_second, has not written]}
