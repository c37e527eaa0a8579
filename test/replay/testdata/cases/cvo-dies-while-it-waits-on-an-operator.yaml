# dns is named, but was never given the new release.
follows: 10m
timeline:
  10m5s:
    Lease openshift-cluster-version/version: {renewing: false}
end: 2h
ended: stalled
want: {exit: 1, causes: [CVOLeaderAbsent openshift-cluster-version/version confirmed], victims: [dns]}
