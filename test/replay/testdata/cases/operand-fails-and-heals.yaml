follows: 11m
timeline:
  11m:
    Pod openshift-dns/dns-default-a: &crashing {owner: DaemonSet/dns-default, spec.nodeName: w1, Ready: false, status.containerStatuses: [{name: sidecar, ready: true}, {name: dns, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 255, message: "F0210 failed to find kubelet cgroup path\ngoroutine 1"}}}]}
    Pod openshift-dns/dns-default-b: *crashing
  44m:
    Pod openshift-dns/dns-default-a: {deleted: true}
    Pod openshift-dns/dns-default-b: {deleted: true}
  45m:
    ClusterOperator dns: {version: 4.20.1, Progressing: false}
end: 46m
ended: interrupted
want: {exit: 1, causes: [OperandFailing openshift-dns/dns-default-a confirmed healed], says: [failed to find kubelet cgroup path, "Also:   openshift-dns/dns-default-b"]}
