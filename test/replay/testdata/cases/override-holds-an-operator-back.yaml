follows: 10m
timeline:
  0s:
    ClusterVersion version: {spec.overrides: [{kind: Deployment, namespace: openshift-dns-operator, name: dns-operator, unmanaged: true}]}
end: 2h
ended: stalled
want: {exit: 1, causes: [PreconditionFailed version confirmed], says: [keeps operator dns on the old release]}
