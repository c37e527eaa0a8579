plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m10s:
    Pod kube-system/kube-controller-manager-cp: {Ready: false, crashes: 4}
    Deployment kube-system/coredns: {generation: [2, 1]}
end: 15m
ended: finished
want: {exit: 1, causes: [ControllerManagerUnavailable kube-system/kube-controller-manager-cp confirmed], victims: [coredns]}
