follows: 32m
end: 33m
ended: finished
outages: [[9m, 10m]]
pollers:
  m1: &down {in-cluster-api: [[9m, 10m]]}
  w1: *down
  w2: *down
want: {exit: 1, checks: {in-cluster-api: fail}, causes: [APIUnavailable kube-api confirmed healed]}
