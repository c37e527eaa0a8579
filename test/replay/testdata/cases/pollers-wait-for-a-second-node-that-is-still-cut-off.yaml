# w1 has suffered most, within the budget. w2 has lost DNS for less time, and has not got it back.
follows: 32m
end: 33m
ended: finished
pollers:
  m1: {}
  w1: {in-cluster-dns: [[9m, 9m10s]]}
  w2: {in-cluster-dns: [[32m55s, 33m]]}
want: {exit: 3, checks: {in-cluster-dns: inconclusive}, awaited: true, says: ["it still is, from w2"]}
