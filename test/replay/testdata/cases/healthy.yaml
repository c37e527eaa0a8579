follows: 32m
end: 33m
ended: finished
want: {exit: 0, state: completed, live: [], checks: {completes upgrade: pass, Operator upgrade dns: pass, drains: pass, pools complete: pass, unready: pass, connection/new: pass, degraded after upgrade: pass}}
dump: {exit: 0, state: completed}
