# The role may not list quotas, which costs the answer only their figures.
follows: 11m
unlisted: [ResourceQuota]
timeline:
  11m:
    DaemonSet openshift-dns/dns-default: {pods: [0, 2, 3]}
  12m:
    DaemonSet openshift-dns/dns-default: {status.currentNumberScheduled: 2}
    Event openshift-dns/dns-default.1: {type: Warning, reason: FailedCreate, count: 40, lastTimestamp: "2026-01-05T10:12:00Z", involvedObject: {kind: DaemonSet, name: dns-default}, message: 'Error creating: pods "dns-default-x" is forbidden: failed quota: everywhere: must specify limits.cpu'}
end: 2h
ended: stalled
want: {exit: 1, causes: [QuotaExceeded openshift-dns/everywhere confirmed], victims: [dns], says: [must specify limits.cpu], never: [It has used, were not collected]}
