preflight: 4.21.0
timeline:
  0s:
    MachineConfigPool worker: {spec.paused: true}
    ClusterOperator etcd: {Upgradeable: "False KubeletMinorVersion_KubeletMinorVersionUnsupportedNextUpgrade: Kubelet minor versions on nodes w1 and w2 will not be supported"}
end: 1s
ended: finished
want: {exit: 1, causes: [PoolPaused worker confirmed], says: [too old for the next minor version]}
