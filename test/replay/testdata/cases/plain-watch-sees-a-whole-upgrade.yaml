plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
end: 10m
ended: timeout
want: {state: completed, checks: {connection/new: pass, Control plane: pass, changes a version: pass}}
