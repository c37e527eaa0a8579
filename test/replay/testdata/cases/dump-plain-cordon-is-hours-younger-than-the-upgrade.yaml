plain: true
follows: 9m
timeline:
  0s:
    Lease kube-node-lease/cp: &quiet {renewing: false}
    Lease kube-node-lease/w1: *quiet
    Lease kube-node-lease/w2: *quiet
  7h: {Node w2: {spec.unschedulable: true, spec.taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-05T17:00:00Z"}]}}
end: 8h
dump: {state: idle, checks: {ready and schedulable: warn}}
