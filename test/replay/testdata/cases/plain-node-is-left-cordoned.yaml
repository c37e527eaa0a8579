plain: true
follows: 8m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m30s: {Node w2: {kubelet: v1.34.3}}
end: 14m
ended: finished
want: {exit: 1, state: stuck, checks: {ready and schedulable: fail}, causes: [NodeLeftCordoned w2 confirmed], says: [kubectl uncordon w2]}
dump: {state: idle, checks: {ready and schedulable: warn}}
