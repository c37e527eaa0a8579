plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  0s: {Node spare: {Ready: true, kubelet: v1.34.3, spec.unschedulable: true}}
end: 9m30s
ended: finished
want: {state: completed, checks: {ready and schedulable: pass}, over: true}
