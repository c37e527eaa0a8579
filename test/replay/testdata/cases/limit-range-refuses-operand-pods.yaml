follows: 11m
timeline:
  12m:
    DaemonSet openshift-dns/dns-default: {status.currentNumberScheduled: 2}
    Event openshift-dns/dns-default.1: {type: Warning, reason: FailedCreate, count: 9, lastTimestamp: "2026-01-05T10:12:00Z", involvedObject: {kind: DaemonSet, name: dns-default}, message: 'Error creating: pods "dns-default-x" is forbidden: minimum cpu usage per Container is 100m, but request is 50m'}
end: 2h
ended: stalled
want: {exit: 1, causes: [QuotaExceeded openshift-dns/dns-default confirmed], says: [get limitranges]}
