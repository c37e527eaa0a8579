follows: 32m
timeline:
  0s:
    ClusterOperator dns: {Upgradeable: "False IncompatibleOperatorsInstalled: ClusterServiceVersions blocking cluster upgrade: shop/widgets.v1.2.0 is incompatible with OpenShift minor versions greater than 4.20"}
end: 33m
ended: finished
want: {exit: 0}
