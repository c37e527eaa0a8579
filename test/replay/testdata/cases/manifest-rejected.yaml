follows: 8m
timeline:
  9m:
    ClusterVersion version: {Failing: "True UpdatePayloadResourceInvalid: Could not update customresourcedefinition \"infrastructures.config.openshift.io\" (47 of 903): the object is invalid, possibly due to local cluster configuration"}
end: 2h
ended: stalled
want: {exit: 1, state: stuck, checks: {completes upgrade: fail, Operator upgrade dns: skip}, causes: [ManifestRejected infrastructures.config.openshift.io confirmed]}
