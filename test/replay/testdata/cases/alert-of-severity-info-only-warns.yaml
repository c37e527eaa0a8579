follows: 32m
end: 33m
ended: finished
alerts: [{name: Watchdog, firing: [0s, 33m]}, {name: UpdateAvailable, severity: info, firing: [0s, 5m]}]
want: {exit: 0, checks: {unexpected alert: warn}, causes: [AlertFiring UpdateAvailable confirmed preexisting healed]}
