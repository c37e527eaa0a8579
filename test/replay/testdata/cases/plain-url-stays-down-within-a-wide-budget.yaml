plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
endpoints: {shop: {role: url, outages: [[9m26s, 15m]]}}
config: {budgets: {backends: {shop: {warn: 1h, fail: 2h}}}}
command: {started: 1m, ended: 9m}
end: 15m
ended: finished
want: {exit: 1, checks: {shop connection/new: fail}, causes: [EndpointUnavailable shop confirmed], says: [did not come back]}
