follows: 13m
end: 19m
ended: interrupted
want: {exit: 3, live: [OperatorStatusStale]}
