follows: 11m
timeline:
  12m:
    APIService v1.a.example.com: {spec.group: a.example.com, spec.service: {namespace: a, name: api}, Available: "False FailedDiscoveryCheck: dial tcp 10.128.0.4:8443: i/o timeout"}
    APIService v1.b.example.com: {spec.group: b.example.com, spec.service: {namespace: b, name: api}, Available: "False FailedDiscoveryCheck: dial tcp 10.129.0.4:8443: connect: no route to host"}
  14m:
    ClusterOperator dns: {Degraded: "True DNSDegraded: the server is currently unable to handle the request"}
end: 2h
ended: stalled
want: {exit: 1, causes: [PodNetworkDown v1.a.example.com likely]}
