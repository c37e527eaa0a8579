preflight: 4.21.0
timeline:
  0s:
    ClusterVersion version: {Upgradeable: False UpdateInProgress}
    ClusterOperator etcd: {Upgradeable: "False UnsupportedConfigOverrides: it has some"}
end: 1s
ended: finished
want: {exit: 1, checks: {would accept: fail}, causes: [PreconditionFailed etcd confirmed], says: [blocks the upgrade to 4.21.0]}
