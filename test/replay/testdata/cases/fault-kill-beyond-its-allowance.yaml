follows: 1m
faults: [{spec: kill-cvo@request, mode: hard, from: 55s}]
timeline:
  55s:
    Lease openshift-cluster-version/version: {renewing: false}
  10m:
    Lease openshift-cluster-version/version: {renewing: true, spec.holderIdentity: m1_second}
  10m5s:
    ClusterVersion version: {accept: 4.20.1, Progressing: true}
end: 11m
ended: timeout
want:
  exit: 1
  checks: {acknowledges: warn, fault/kill-cvo: fail}
  causes: [CVOLeaderAbsent openshift-cluster-version/version confirmed healed]
  says: [Injected fault kill-cvo@request accounts for only 3m21s]
