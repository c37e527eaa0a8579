# The exact warning is older than the kubelet's summary.
follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, spec.nodeName: w1, status.phase: Pending, waiting: ContainerCreating}
    Event openshift-dns/dns-default-b.1: {type: Warning, reason: FailedMount, count: 1, lastTimestamp: "2026-01-05T10:12:00Z", involvedObject: {kind: Pod, name: dns-default-b}, message: 'MountVolume.SetUp failed for volume "tls" : secret "dns-tls" not found'}
  14m:
    Event openshift-dns/dns-default-b.2: {type: Warning, reason: FailedMount, count: 1, lastTimestamp: "2026-01-05T10:14:00Z", involvedObject: {kind: Pod, name: dns-default-b}, message: "Unable to attach or mount volumes: timed out waiting for the condition"}
end: 2h
ended: stalled
want: {exit: 1, causes: [OperandFailing openshift-dns/dns-default-b confirmed], says: ['"dns-tls" not found']}
