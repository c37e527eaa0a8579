plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  8m40s:
    DaemonSet kube-system/kube-proxy: {pods: [1, 0, 1]}
    Pod kube-system/kube-proxy-b: {Ready: false, waiting: "ErrImagePull: kube-proxy:v1.34.3: not found"}
  8m50s:
    Deployment kube-system/coredns: {pods: [2, 1, 2]}
    Pod kube-system/coredns-a: {deleted: true}
    Pod kube-system/coredns-c: {owner: Deployment/coredns, spec.nodeName: w1, Ready: false}
end: 14m
ended: finished
want: &broken {exit: 1, causes: [ImageUnavailable kube-system/kube-proxy-b confirmed], victims: [coredns], says: ["kube-proxy:v1.34.3: not found"]}
dump: *broken
