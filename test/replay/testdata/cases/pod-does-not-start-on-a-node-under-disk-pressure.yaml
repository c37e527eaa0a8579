follows: 11m
timeline:
  11m:
    Node w1: {DiskPressure: "True KubeletHasDiskPressure: kubelet has disk pressure"}
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, spec.nodeName: w1, status.phase: Pending}
end: 2h
ended: stalled
want: {exit: 1, causes: [NodeDiskFull w1 confirmed], victims: [dns]}
