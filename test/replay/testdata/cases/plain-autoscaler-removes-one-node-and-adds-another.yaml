plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m50s: {Node w1: {spec.unschedulable: true, spec.taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]}}
  9m35s: {Node w3: {Ready: False KubeletNotReady, kubelet: v1.34.3}}
end: 9m36s
ended: finished
want: {state: completed, over: true}
