follows: 32m
end: 33m
ended: finished
endpoints: {shop: {role: url, outages: [[0s, 33m]]}}
want: {exit: 3, checks: {shop connection/new: inconclusive}, says: [connection refused]}
