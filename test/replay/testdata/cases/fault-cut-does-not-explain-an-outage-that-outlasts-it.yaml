follows: 33m
faults: [{spec: "cut-api@after:3m,for=30s,target=all", target: all, nodes: [m1], from: 4m, to: 4m30s}]
outages: [[4m, 6m10s]]
end: 33m
ended: finished
config: {budgets: {disruption: {warn: 1s, fail: 6s}}}
want: {exit: 1, checks: {connection/new: fail, fault/cut-api: pass}, causes: [APIUnavailable kube-api confirmed healed], says: [2m of it put down to fault]}
