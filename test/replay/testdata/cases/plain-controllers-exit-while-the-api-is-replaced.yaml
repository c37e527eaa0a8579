plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  3m5s: {Pod kube-system/kube-scheduler-cp: {Ready: false, crashes: 3}}
  4m5s: {Pod kube-system/kube-scheduler-cp: {crashes: 5}}
end: 9m30s
ended: finished
want: {checks: {restart excessively: pass}}
