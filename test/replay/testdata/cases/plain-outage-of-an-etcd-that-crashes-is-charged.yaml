plain: true
command: {started: 1m, ended: 4m}
outages: [[2m, 3m]]
timeline:
  0s: {Pod kube-system/etcd-cp: {status.containerStatuses: [{name: main, ready: true}]}}
  3m5s: {Pod kube-system/etcd-cp: {status.containerStatuses: [{name: main, ready: true, restartCount: 1, lastState: {terminated: {exitCode: 137}}}]}}
end: 6m
ended: finished
want: {exit: 1, checks: {connection/new: fail}, causes: [APIUnavailable kube-api confirmed healed]}
