plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  0s: {DaemonSet kube-system/agent: {generation: [1, 1], pods: [200, 200, 200]}}
  8m: {DaemonSet kube-system/agent: {generation: [2, 2], pods: [1, 199, 200]}}
  13m55s: {DaemonSet kube-system/agent: {pods: [120, 199, 200]}}
end: 14m
ended: finished
want: {state: completed, checks: {Control plane: warn}, says: [still rolls out]}
