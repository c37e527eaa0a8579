follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, status.phase: Pending, PodScheduled: "False Unschedulable: 0/3 nodes are available: 3 node(s) had volume node affinity conflict.", spec.volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
    PersistentVolumeClaim openshift-dns/data: {status.phase: Bound, spec.volumeName: pv-a}
    PersistentVolume pv-a: {spec.nodeAffinity.required.nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [north]}]}]}
end: 2h
ended: stalled
want: {exit: 1, causes: [VolumeUnavailable openshift-dns/dns-default-b confirmed], says: [needs zone in north, data is lost]}
