follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, spec.nodeName: w1, status.phase: Pending, waiting: ContainerCreating}
    Event openshift-dns/dns-default-b.1: {type: Warning, reason: FailedCreatePodSandBox, count: 9, lastTimestamp: "2026-01-05T10:12:00Z", involvedObject: {kind: Pod, name: dns-default-b}, message: "Failed to create pod sandbox: failed to create pod network sandbox: timed out waiting for OVS port binding"}
end: 2h
ended: stalled
want: {exit: 1, causes: [PodNetworkDown w1 confirmed], says: [OVS port binding]}
