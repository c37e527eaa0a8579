plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  0s:
    Deployment kube-system/metrics-server: {generation: [1, 1], pods: [1, 0, 1]}
    Pod kube-system/metrics-server-a: {owner: Deployment/metrics-server, spec.nodeName: cp, Ready: false, crashes: 90}
end: 9m30s
ended: finished
want: {state: completed, checks: {Control plane: warn}, causes: [ContainerRestarting kube-system/metrics-server-a confirmed preexisting], over: true}
dump: {checks: {Control plane: warn}, causes: [ContainerRestarting kube-system/metrics-server-a confirmed]}
