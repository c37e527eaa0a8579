plain: true
command:
  started: 1m
  ended: 7m20s
  failure: exit status 1
  tail: |-
    error: error execution phase control-plane: static Pod for component kube-scheduler did not start
    To see the stack trace of this error execute with --v=5 or higher
timeline:
  2m: {Pod kube-system/kube-scheduler-cp: {deleted: true}}
  2m1s: {Pod kube-system/kube-scheduler-cp: {static: cp, image: "kube-scheduler:v1.34.3", Ready: false, crashes: 4}}
  7m: {Pod kube-system/kube-scheduler-cp: {deleted: true}}
  7m1s: {Pod kube-system/kube-scheduler-cp: {static: cp, image: "kube-scheduler:v1.33.4", Ready: true}}
end: 7m50s
ended: finished
want: {exit: 1, causes: [ControlPlaneComponentFailing kube-system/kube-scheduler-cp confirmed], says: [on version v1.34.3, Resume at cp], never: [stack trace]}
