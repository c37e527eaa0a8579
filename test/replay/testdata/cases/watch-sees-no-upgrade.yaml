end: 10m
ended: timeout
want: {exit: 3, state: idle, checks: {acknowledges: skip, completes upgrade: inconclusive}}
