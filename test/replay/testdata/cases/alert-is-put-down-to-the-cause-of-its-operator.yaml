follows: 13m
end: 2h
ended: stalled
alerts: [{name: Watchdog, firing: [0s, 2h]}, {name: ClusterOperatorDown, severity: critical, object: dns, firing: [50m, 2h]}]
want: {exit: 1, checks: {unexpected alert: fail}, causes: [OperatorStatusStale dns likely]}
