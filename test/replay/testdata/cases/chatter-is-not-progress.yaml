# Its message keeps changing, so it is not stale; nothing moves, so it is not slow.
follows: 13m
timeline:
  1h: {ClusterOperator dns: {Progressing: "True Upgrading: attempt 2"}}
  1h59m: {ClusterOperator dns: {Progressing: "True Upgrading: attempt 3"}}
end: 2h
ended: stalled
want: {exit: 1, checks: {completes upgrade: fail}, causes: [Unknown dns unknown], says: [nothing has progressed for 1h47m]}
