follows: 24m
timeline:
  26m:
    Pod openshift-dns/dns-default-a: {owner: DaemonSet/dns-default, spec.nodeName: w1, Ready: false}
  28m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: DaemonSet dns-default is not available"}
end: 2h
ended: stalled
want: {exit: 1, checks: {unready: fail}, causes: [NodeNotReady w1 confirmed], victims: [dns], says: [has not come back from its reboot, the API cannot say]}
