follows: 11m
end: 12m
ended: interrupted
want: {exit: 3, state: progressing, live: [], checks: {acknowledges: pass, completes upgrade: inconclusive, Operator upgrade etcd: pass, Operator upgrade dns: inconclusive, pools complete: inconclusive, drains: inconclusive}}
