follows: 32m
end: 33m
ended: finished
timeline:
  5m:
    Node w3: {metadata.labels: {kubernetes.io/os: linux}, Ready: true}
pollers: {m1: {}, w1: {}, w2: {}}
want: {exit: 3, checks: {in-cluster-dns: inconclusive}, says: [the poller on w3 gave none]}
