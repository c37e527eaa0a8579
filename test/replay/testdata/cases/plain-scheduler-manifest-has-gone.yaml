plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m10s: {Pod kube-system/kube-scheduler-cp: {deleted: true}}
end: 14m
ended: finished
want: {exit: 1, causes: [ControlPlaneComponentFailing kube-system/kube-scheduler-cp confirmed], says: [has no pod]}
