preflight: 4.20.1
follows: 24m
end: 3h
ended: finished
want: {exit: 1, state: workers-behind, checks: {ready and not cordoned: fail}, causes: [NodeNotReady w1 confirmed]}
