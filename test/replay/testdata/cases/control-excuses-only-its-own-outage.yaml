follows: 32m
end: 33m
ended: finished
outages: [[3m, 4m], [19m, 19m7s]]
endpoints: {control: {role: control, outages: [[3m0.5s, 4m]]}}
config: {budgets: {disruption: {warn: 1s, fail: 6s}}}
want: {exit: 1, checks: {kube-api connection/new: fail}, causes: [APIUnavailable kube-api confirmed healed], says: [for 7s in 1 outage]}
