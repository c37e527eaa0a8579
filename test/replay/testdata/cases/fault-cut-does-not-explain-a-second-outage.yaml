follows: 33m
faults: [{spec: "cut-api@after:3m,for=30s,target=all", target: all, nodes: [m1], from: 4m, to: 4m30s}]
outages: [[4m, 4m30s], [4m50s, 5m]]
end: 33m
ended: finished
config: {budgets: {disruption: {warn: 1s, fail: 6s}}}
want: {exit: 1, checks: {connection/new: fail}, causes: [APIUnavailable kube-api confirmed healed], says: [did not answer for 10s]}
