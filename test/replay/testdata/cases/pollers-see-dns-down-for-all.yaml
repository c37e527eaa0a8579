follows: 32m
end: 33m
ended: finished
timeline:
  11m30s:
    DaemonSet openshift-dns/dns-default: {pods: [1, 0, 3]}
pollers:
  m1: &down {in-cluster-dns: [[11m30s, 12m30s]]}
  w1: *down
  w2: *down
want:
  exit: 1
  checks: {in-cluster-api: pass, in-cluster-dns: fail}
  causes: [EndpointUnavailable in-cluster-dns likely healed]
  says: [pods on every node, during the update of dns, no DNS server was ready]
