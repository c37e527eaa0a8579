follows: 32m
timeline:
  3m:
    Lease openshift-cluster-version/version: {renewing: false}
    Lease kube-system/kube-controller-manager: {renewing: false}
  4m10s:
    Lease openshift-cluster-version/version: {renewing: true}
    Lease kube-system/kube-controller-manager: {renewing: true}
endpoints: {ingress-to-console: {role: route}}
cuts: [{during: [3m, 4m], error: no answer in 5s}]
end: 33m
ended: finished
want: {exit: 1, checks: {kube-api connection/new: fail}, causes: [APIUnavailable kube-api confirmed healed, EndpointUnavailable ingress-to-console confirmed healed]}
