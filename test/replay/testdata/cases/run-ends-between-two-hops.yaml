follows: 32m
end: 33m
ended: finished
targets: [4.20.1, 4.20.2]
requests: {1m: 4.20.1}
want: {exit: 3, says: [the run ended before it requested 4.20.2]}
