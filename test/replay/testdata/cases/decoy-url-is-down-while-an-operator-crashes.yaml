follows: 10m10s
timeline:
  10m10s:
    Pod openshift-dns-operator/dns-operator-a: {deleted: true}
    Pod openshift-dns-operator/dns-operator-b: {owner: Deployment/dns-operator, spec.nodeName: m1, crashes: 9}
endpoints: {shop: {role: url, outages: [[10m, 2h]]}}
end: 2h
ended: stalled
want: {exit: 1, causes: [OperatorPodFailing openshift-dns-operator/dns-operator-b confirmed, EndpointUnavailable shop confirmed]}
