# Time with no samples is neither an outage nor health.
follows: 32m
unprobed: [[5m, 6m]]
end: 33m
ended: finished
want: {exit: 3, checks: {connection/new: inconclusive}, says: [1m went unseen]}
