follows: 9m
end: 9m5s
pollers:
  m1: &late {silent: [[8m50s, 9m5s]]}
  w1: {in-cluster-dns: [[8m53s, 9m5s]]}
  w2: *late
want: {exit: 3, live: [], causes: [PodNetworkDown w1 likely], never: [pods on every node, other nodes could]}
