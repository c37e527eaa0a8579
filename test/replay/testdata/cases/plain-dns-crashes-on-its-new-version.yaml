plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m50s:
    Deployment kube-system/coredns: {generation: [2, 2], pods: [1, 2, 2]}
    Pod kube-system/coredns-c: {owner: Deployment/coredns, spec.nodeName: w1, image: "coredns:v1.12.1", Ready: false, crashes: 4}
end: 14m
ended: finished
want: &broken {exit: 1, checks: {Control plane: fail}, causes: [ContainerRestarting kube-system/coredns-c confirmed], says: [rollout undo deployment/coredns]}
dump: *broken
