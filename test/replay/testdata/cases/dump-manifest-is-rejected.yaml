follows: 8m
timeline:
  20m:
    ClusterVersion version: {Failing: 'True UpdatePayloadResourceInvalid: Could not update deployment "openshift-dns-operator/dns-operator" (20 of 25): the object is invalid'}
end: 22m
dump: {exit: 1, state: stuck, causes: [ManifestRejected openshift-dns-operator/dns-operator confirmed]}
