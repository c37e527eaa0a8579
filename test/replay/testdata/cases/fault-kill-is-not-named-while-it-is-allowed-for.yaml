follows: 1m
config: {patience: 10s}
faults: [{spec: kill-cvo@request, mode: hard, from: 55s}]
timeline:
  55s:
    Lease openshift-cluster-version/version: {renewing: false}
end: 4m
want: {exit: 3, checks: {fault/kill-cvo: inconclusive}, live: []}
