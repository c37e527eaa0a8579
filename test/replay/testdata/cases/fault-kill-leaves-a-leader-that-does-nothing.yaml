follows: 8m
faults: [{spec: "kill-cvo@percent:30", mode: hard, from: 8m5s}]
timeline:
  8m5s:
    Lease openshift-cluster-version/version: {renewing: false}
  10m40s:
    Lease openshift-cluster-version/version: {renewing: true, spec.holderIdentity: m1_second}
end: 2h
ended: stalled
want:
  exit: 1
  checks: {completes: fail, fault/kill-cvo: fail}
  causes: [CVOLeaderAbsent openshift-cluster-version/version likely]
  says: [took over an expired lease]
