# https://github.com/kubernetes/kubernetes/issues/82982
# The new kubelet rejects flannel's config, which has no cniVersion (the fix is in kubernetes/website pull 19995). Flannel's pod is ready.
plain: true
follows: 6m
timeline:
  0s:
    DaemonSet kube-system/kube-flannel-ds: {generation: [1, 1], pods: [3, 3, 3]}
    Pod kube-system/kube-flannel-ds-cp: {owner: DaemonSet/kube-flannel-ds, spec.nodeName: cp, spec.hostNetwork: true, Ready: true}
    Pod kube-system/kube-flannel-ds-w1: {owner: DaemonSet/kube-flannel-ds, spec.nodeName: w1, spec.hostNetwork: true, Ready: true}
    Pod kube-system/kube-flannel-ds-w2: {owner: DaemonSet/kube-flannel-ds, spec.nodeName: w2, spec.hostNetwork: true, Ready: true}
  6m10s:
    Node cp: {Ready: "False KubeletNotReady: runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:docker: network plugin is not ready: cni config uninitialized"}
    Deployment kube-system/coredns: {pods: [2, 0, 2]}
    Pod kube-system/coredns-a: {Ready: false}
    Pod kube-system/coredns-b: {Ready: false}
  2h58m:
    Event kube-system/coredns-a.1: {type: Warning, reason: NetworkNotReady, count: 5000, lastTimestamp: "2026-01-05T12:58:00Z", involvedObject: {kind: Pod, name: coredns-a, namespace: kube-system}, message: "network is not ready: runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady message:docker: network plugin is not ready: cni config uninitialized"}
end: 3h
dump: {everything: true, exit: 1, causes: ["NodeNotReady cp confirmed"], says: ["cni config uninitialized"]}
