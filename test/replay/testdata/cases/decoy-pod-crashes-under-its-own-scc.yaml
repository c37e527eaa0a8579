follows: 11m
timeline:
  12m:
    Pod openshift-dns/dns-default-b: {owner: DaemonSet/dns-default, spec.nodeName: w1, Ready: false, crashes: 9, metadata.annotations: {openshift.io/scc: restricted-v2}}
logs: [{namespace: openshift-dns, pod: dns-default-b, container: main, text: "open /etc/coredns: permission denied\nUsage: coredns [flags]\n  -conf string\n"}]
end: 2h
ended: stalled
want: {exit: 1, causes: [OperandFailing openshift-dns/dns-default-b confirmed], says: [permission denied], never: [-conf string]}
