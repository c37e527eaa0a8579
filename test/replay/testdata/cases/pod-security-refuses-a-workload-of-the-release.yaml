follows: 8m
timeline:
  9m:
    ClusterVersion version: {Failing: 'True WorkloadNotProgressing: deployment openshift-extras/helper has a replica failure FailedCreate: pods "helper-a" is forbidden: violates PodSecurity "restricted:latest": seLinuxOptions'}
end: 2h
ended: stalled
want: {exit: 1, causes: [PodAdmissionChanged openshift-extras/helper confirmed], says: [seLinuxOptions]}
