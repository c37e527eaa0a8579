follows: 23m
faults: [{spec: "block-drain@drain,for=20m", nodes: [w1], from: 23m, to: 43m}]
timeline:
  0s:
    Pod upgradecheck-ours/hold-1-a: {metadata.labels: {app: hold, upgradecheck/run: ours}, spec.nodeName: w1, status.phase: Running, Ready: true}
    PodDisruptionBudget upgradecheck-ours/hold-1: {metadata.labels: {upgradecheck/run: ours}, selects: hold, spec.minAvailable: 1, healthy: [1, 1, 1, 0]}
end: 42m
want: {exit: 3, live: [], never: [BudgetImpossible]}
