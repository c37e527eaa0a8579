follows: 10m
timeline:
  9m:
    Lease kube-system/kube-controller-manager: {renewing: false}
  10m:
    Deployment openshift-dns-operator/dns-operator: {generation: [2, 1]}
end: 2h
ended: stalled
want: {exit: 1, causes: [ControllerManagerUnavailable kube-system/kube-controller-manager confirmed], victims: [dns]}
