# How long dns worked, and who used the time, went unrecorded.
timeline:
  0s:
    ClusterVersion version: {status.desired: {version: 4.20.1, image: b}, Progressing: "True: Working towards 4.20.1: 1 of 2 done, waiting on dns", status.history: [{version: 4.20.1, image: b, state: Partial, startedTime: "2026-01-05T08:00:00Z"}, {version: 4.20.0, image: a, state: Completed}]}
    ClusterOperator etcd: {version: 4.20.1}
  2m:
    ClusterOperator dns: {version: 4.20.1}
    ClusterOperator machine-config: {version: 4.20.1}
    ClusterVersion version: {Progressing: false, status.history: [{version: 4.20.1, image: b, state: Completed}, {version: 4.20.0, image: a, state: Completed}]}
end: 3m
ended: finished
want: {exit: 0, checks: {Operator upgrade dns: skip, reasonable time: warn}, causes: [Unknown version unknown healed], says: [before the recording began]}
