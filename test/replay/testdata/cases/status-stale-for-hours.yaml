follows: 13m
end: 2h
ended: stalled
want: {exit: 1, causes: [OperatorStatusStale dns likely], says: ["finished rolling out at 10:13:00Z", delete pod dns-operator-a]}
