follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, status.phase: Pending, PodScheduled: "False Unschedulable: 0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.", spec.volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
    PersistentVolumeClaim openshift-dns/data: {status.phase: Pending}
    Event openshift-dns/data.1: {type: Warning, reason: ProvisioningFailed, count: 9, lastTimestamp: "2026-01-05T10:12:00Z", involvedObject: {kind: PersistentVolumeClaim, name: data}, message: 'storageclass.storage.k8s.io "fast" not found'}
end: 2h
ended: stalled
want: {exit: 1, causes: [VolumeUnavailable openshift-dns/data confirmed], says: ['"fast" not found']}
dump: {exit: 1, causes: [VolumeUnavailable openshift-dns/data confirmed]}
