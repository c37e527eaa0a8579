follows: 1m
faults: [{spec: kill-cvo@request, mode: hard, from: 55s}]
timeline:
  55s:
    Lease openshift-cluster-version/version: {renewing: false}
  3m50s:
    Lease openshift-cluster-version/version: {renewing: true, spec.holderIdentity: m1_second}
  3m55s:
    ClusterVersion version: {accept: 4.20.1, Progressing: true}
end: 4m
ended: timeout
want: {exit: 3, checks: {acknowledges: pass, fault/kill-cvo: pass}, says: [recovered in 3m]}
