follows: 10m
timeline:
  9m:
    Lease kube-system/kube-controller-manager: {renewing: false}
  10m:
    Deployment openshift-dns-operator/dns-operator: {generation: [2, 1]}
outages: [[10m10s, 12m]]
end: 16m
ended: interrupted
want: {exit: 1, causes: [APIUnavailable kube-api confirmed healed], live: []}
