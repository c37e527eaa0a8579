# Each node also has a blip of its own, and those are not added up.
follows: 32m
end: 33m
ended: finished
pollers:
  m1: {silent: [[17m50s, 21m30s]], in-cluster-dns: [[5m, 5m8s]]}
  w1: {in-cluster-api: [[23m30s, 27m40s]], in-cluster-pods: [[23m30s, 27m40s]], in-cluster-dns: [[6m, 6m8s]]}
  w2: {silent: [[29m, 32m20s]], in-cluster-dns: [[7m, 7m8s]]}
want: {exit: 0, checks: {in-cluster-api: pass, in-cluster-dns: pass, in-cluster-pods: pass}}
