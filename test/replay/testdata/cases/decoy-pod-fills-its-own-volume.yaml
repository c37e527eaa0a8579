follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, spec.nodeName: w1, Ready: false, crashes: 9, spec.volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
logs: [{namespace: openshift-dns, pod: dns-default-b, container: main, text: "write /data/wal: no space left on device\n"}]
end: 2h
ended: stalled
want: {exit: 1, causes: [OperandFailing openshift-dns/dns-default-b confirmed], says: [/data/wal]}
