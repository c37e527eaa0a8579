follows: 11m
timeline:
  11m: {DaemonSet openshift-dns/dns-default: {pods: [1, 299, 300]}}
  1h: {DaemonSet openshift-dns/dns-default: {pods: [100, 299, 300]}}
  1h58m: {DaemonSet openshift-dns/dns-default: {pods: [200, 299, 300]}}
end: 2h
ended: timeout
want: {exit: 1, checks: {completes upgrade: inconclusive, Operator upgrade dns: fail}, causes: [OperatorSlow dns likely], never: [stalled]}
