plain: true
follows: 9m
outages: [[1m20s, 1m40s], [2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
end: 9m30s
ended: finished
want: {exit: 1, state: completed, checks: {connection/new: fail}, causes: [APIUnavailable kube-api confirmed healed], says: [did not answer for 20s]}
