follows: 13m
timeline:
  14m:
    ClusterOperator dns: {Progressing: false, status.versions: []}
  50m:
    ClusterVersion version: {Failing: "Unknown SlowClusterOperator: waiting on dns over 30 minutes which is longer than expected"}
end: 2h
ended: stalled
want: {exit: 1, state: stuck, checks: {Operator upgrade dns: fail, reasonable time: skip, pools complete: skip}, causes: [OperatorVersionNotReported dns confirmed], says: [reports no version instead of 4.20.1]}
