follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b:
      owner: DaemonSet/dns-default
      spec.nodeName: w1
      Ready: false
      status.containerStatuses:
        - {name: dns, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, message: "failed to create fsnotify watcher: no space left on device"}}}
end: 2h
ended: stalled
want: {exit: 1, causes: [OperandFailing openshift-dns/dns-default-b confirmed]}
