follows: 32m
outages: [[32m55s, 33m]]
end: 33m
ended: finished
want: {exit: 3, checks: {connection/new: inconclusive}, awaited: true}
