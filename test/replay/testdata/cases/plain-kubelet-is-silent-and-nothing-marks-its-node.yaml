plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
expect: "1.34"
servers: {9m: [v1.34.3]}
timeline:
  8m30s: {Node w2: {kubelet: v1.33.4}}
  8m50s: {Lease kube-node-lease/w2: {renewing: false}}
end: 14m
ended: finished
want: {exit: 1, state: stuck, checks: {ready and schedulable: fail}, causes: [NodeNotReady w2 confirmed], says: [still reads Ready, not completed], over: true}
