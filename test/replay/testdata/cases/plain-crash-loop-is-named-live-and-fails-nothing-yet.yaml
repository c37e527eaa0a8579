plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m20s: {Pod kube-system/kube-scheduler-cp: {Ready: false, crashes: 3}}
end: 11m
want: {exit: 3, checks: {Control plane: inconclusive}, causes: [ContainerRestarting kube-system/kube-scheduler-cp confirmed], live: [ControlPlaneComponentFailing], over: false}
