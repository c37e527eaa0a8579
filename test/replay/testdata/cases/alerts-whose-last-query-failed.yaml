follows: 32m
end: 33m
ended: finished
alerts: [{name: Watchdog, firing: [0s, 33m]}]
alertError: it answered 503
want: {exit: 3, checks: {unexpected alert: inconclusive}, says: [it answered 503]}
