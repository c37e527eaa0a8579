plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m30s:
    Node w2: {Ready: "False KubeletNotReady: NetworkReady=false reason:NetworkPluginNotReady"}
    Pod kube-flannel/flannel-a: {owner: DaemonSet/kube-flannel-ds, spec.nodeName: w2, image: "flannel:v9", Ready: false, waiting: "ImagePullBackOff: Back-off pulling image"}
end: 14m
ended: finished
want: &broken {exit: 1, causes: [ImageUnavailable kube-flannel/flannel-a confirmed], victims: [w2]}
dump: {<<: *broken, everything: true}
