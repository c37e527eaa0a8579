plain: true
follows: 8m
timeline:
  8m30s: {Node w2: {kubelet: v1.34.3, spec.taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule, timeAdded: "2026-01-05T10:08:00Z"}]}}
end: 30m
dump: {exit: 1, state: stuck, causes: [NodeLeftCordoned w2 likely]}
