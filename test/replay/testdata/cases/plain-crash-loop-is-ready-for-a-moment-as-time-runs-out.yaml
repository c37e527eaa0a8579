plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m20s: {Pod kube-system/kube-scheduler-cp: {Ready: false, crashes: 4}}
  14m1s: {Pod kube-system/kube-scheduler-cp: {Ready: true}}
end: 14m2s
ended: finished
want: {exit: 1, causes: [ControlPlaneComponentFailing kube-system/kube-scheduler-cp confirmed], over: true}
