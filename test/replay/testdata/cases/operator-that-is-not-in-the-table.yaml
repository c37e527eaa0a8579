follows: 8m
timeline:
  0s:
    ClusterOperator widgets: {version: 4.20.0, Available: true, Degraded: false, Progressing: false, status.relatedObjects: [{resource: namespaces, name: widget-system}]}
  9m:
    ClusterVersion version: {Progressing: "True: Working towards 4.20.1: 54% complete, waiting on widgets"}
    Pod widget-system/widgets-operator-b: {owner: Deployment/widgets-operator, spec.nodeName: m1, Ready: false, crashes: 9}
end: 2h
ended: stalled
want: {exit: 1, causes: [OperatorPodFailing widget-system/widgets-operator-b confirmed], says: [exits with code 1]}
