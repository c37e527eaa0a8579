plain: true
command: {started: 1m, ended: 2m10s, failure: exit status 1, tail: "error: connection refused"}
outages: [[2m, 3m]]
end: 3m
want: {exit: 1, checks: {connection/new: inconclusive}, causes: [CommandFailed upgrade likely], over: false}
