preflight: ""
timeline:
  0s:
    ClusterVersion version: {Failing: 'True UpdatePayloadResourceForbidden: Could not update configmap "a/b" (3 of 900): the server has forbidden updates to this resource'}
end: 5m
ended: finished
want: {exit: 1, checks: {would accept: fail}, causes: [ManifestRejected a/b confirmed]}
