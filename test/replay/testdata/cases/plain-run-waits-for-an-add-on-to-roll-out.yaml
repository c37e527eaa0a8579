plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m10s: {Deployment kube-system/coredns: {generation: [2, 1]}}
end: 11m
want: {exit: 3, over: false, live: []}
