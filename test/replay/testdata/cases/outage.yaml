follows: 32m
outages: [[3m, 3m4s], [19m, 19m3s]]
end: 33m
ended: finished
config: {budgets: {disruption: {warn: 1s, fail: 6s}}}
want: {exit: 1, checks: {connection/new: fail, connection/reused: fail}, causes: [APIUnavailable kube-api confirmed healed], says: [for 7s in 2 outages, during the update of etcd, connection refused]}
