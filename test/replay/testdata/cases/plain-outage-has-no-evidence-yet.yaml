plain: true
command: {started: 1m}
outages: [[2m, 3m]]
end: 3m50s
want: {exit: 3, checks: {connection/new: inconclusive}, live: []}
