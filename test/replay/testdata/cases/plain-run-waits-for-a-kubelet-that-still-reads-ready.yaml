plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m50s: {Lease kube-node-lease/w2: {renewing: false}}
end: 9m45s
want: {exit: 3, over: false, live: []}
