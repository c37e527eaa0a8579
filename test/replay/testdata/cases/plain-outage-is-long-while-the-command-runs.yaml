plain: true
command: {started: 1m}
outages: [[2m, 9m]]
end: 9m
want: {exit: 3, checks: {connection/new: inconclusive}, live: []}
