# While the API is down, leases seem to expire and operators to fall silent. None of that was seen.
follows: 13m
timeline:
  13m10s:
    Lease openshift-cluster-version/version: {renewing: false}
outages: [[13m10s, 25m]]
gaps: {Lease: [13m10s, 25m], ClusterOperator: [13m10s, 25m]}
end: 25m
want: {exit: 1, live: [APIUnavailable], causes: [APIUnavailable kube-api confirmed]}
