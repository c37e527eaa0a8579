plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  0s: {DaemonSet kube-system/agent: {generation: [1, 1], pods: [3, 3, 3], spec.updateStrategy.type: OnDelete}}
  8m: {DaemonSet kube-system/agent: {generation: [2, 2], pods: [0, 3, 3]}}
end: 9m30s
ended: finished
want: {checks: {Control plane: pass}, over: true}
