follows: 32m
end: 33m
ended: finished
pollers:
  m1: {}
  w1: {silent: [[5m, 9m]]}
  w2: {}
want: {exit: 3, checks: {in-cluster-dns: inconclusive}, says: [the poller on w1 gave none]}
