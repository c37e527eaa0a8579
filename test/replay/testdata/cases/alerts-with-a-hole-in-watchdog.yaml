follows: 32m
end: 33m
ended: finished
alerts: [{name: Watchdog, firing: [0s, 10m]}, {name: Watchdog, firing: [12m, 33m]}]
config: {strict: true}
want: {exit: 3, checks: {unexpected alert: inconclusive}, says: [Watchdog did not fire for 2m]}
