follows: 11m
timeline:
  0s:
    APIService v1beta1.metrics.example.com: {spec.group: metrics.example.com, spec.service: {namespace: metrics, name: api}, Available: "False FailedDiscoveryCheck: bad status: 401"}
  14m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: unable to retrieve the complete list of server APIs: metrics.example.com/v1beta1"}
end: 2h
ended: stalled
want: {exit: 1, causes: [APIServiceUnavailable v1beta1.metrics.example.com confirmed preexisting], victims: [dns], says: ["401"]}
