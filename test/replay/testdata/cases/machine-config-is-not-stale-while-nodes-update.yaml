# Its workloads rolled out long ago and its status is still, yet it is at work.
follows: 16m
timeline:
  0s:
    DaemonSet openshift-machine-config-operator/machine-config-daemon: {generation: [1, 1], pods: [3, 3, 3]}
  15m:
    DaemonSet openshift-machine-config-operator/machine-config-daemon: {generation: [2, 2], pods: [1, 2, 3]}
  16m:
    DaemonSet openshift-machine-config-operator/machine-config-daemon: {pods: [3, 3, 3]}
end: 30m
want: {exit: 3, live: []}
