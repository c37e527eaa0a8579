follows: 32m
end: 33m
ended: finished
pollers:
  m1: {}
  w1: {in-cluster-pods: [[26m, 31m]]}
  w2: {}
want: {exit: 1, checks: {in-cluster-pods: fail}, causes: [PodNetworkDown w1 likely healed]}
