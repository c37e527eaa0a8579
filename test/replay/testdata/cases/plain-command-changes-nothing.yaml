plain: true
command: {started: 1m, ended: 1m1s}
end: 1m31s
ended: finished
want: {checks: {changes a version: warn}}
