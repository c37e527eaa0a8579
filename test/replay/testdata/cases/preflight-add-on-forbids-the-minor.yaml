preflight: 4.21.0
timeline:
  0s:
    ClusterOperator dns: {Upgradeable: "False IncompatibleOperatorsInstalled: ClusterServiceVersions blocking cluster upgrade: shop/widgets.v1.2.0 is incompatible with OpenShift minor versions greater than 4.20"}
end: 1s
ended: finished
want: {exit: 1, causes: [AddOnIncompatible shop/widgets.v1.2.0 confirmed]}
