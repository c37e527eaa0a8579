plain: true
command: {started: 1m, ended: 3m, stopped: interrupted, failure: "signal: terminated"}
outages: [[2m, 3m]]
end: 3m
ended: interrupted
want: {exit: 3, checks: {connection/new: inconclusive}}
