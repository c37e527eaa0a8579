plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  9m20s: {Pod kube-system/kube-scheduler-cp: {Ready: false, crashes: 4}}
  10m:
    Deployment kube-system/coredns: {pods: [2, 1, 2]}
    Pod kube-system/coredns-a: {deleted: true}
    Pod kube-system/coredns-c: {owner: Deployment/coredns, status.phase: Pending}
logs: [{namespace: kube-system, pod: kube-scheduler-cp, container: main, text: "Error: unknown flag: --port\nUsage:\n  kube-scheduler [flags]\n"}]
end: 15m
ended: finished
want: &broken {exit: 1, state: stuck, checks: {Control plane: fail}, causes: [ControlPlaneComponentFailing kube-system/kube-scheduler-cp confirmed], victims: [coredns], says: ["unknown flag: --port"]}
dump: *broken
