plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
endpoints: {shop: {role: url, outages: [[9m26s, 9m30s]]}}
command: {started: 1m, ended: 9m}
end: 9m30s
ended: finished
want: {exit: 3, checks: {shop connection/new: inconclusive}, causes: [EndpointUnavailable shop confirmed], awaited: true}
