plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m], [9m5s, 14m]]
command: {started: 1m, ended: 9m}
config: {budgets: {disruption: {fail: 1h}}}
end: 14m
ended: finished
want: {exit: 1, state: stuck, checks: {connection/new: fail, Control plane: inconclusive}, causes: [APIUnavailable kube-api confirmed], says: [did not come back, ssh cp], over: true}
