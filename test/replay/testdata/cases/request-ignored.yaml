# The CVO is alive and says nothing: no cause is better than a guess.
follows: 1m
end: 11m
ended: unaccepted
want: {exit: 1, state: stuck, checks: {acknowledges: fail, completes upgrade: fail, Operator upgrade dns: skip}, causes: [Unknown version unknown]}
