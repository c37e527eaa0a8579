# https://github.com/kubernetes/website/issues/36896
# The new kubelet exits on --network-plugin, which only its journal shows. The API has a drained node that fell silent on the old version.
plain: true
follows: 7m
timeline:
  7m20s:
    Lease kube-node-lease/w1: {renewing: false, spec.renewTime: "2026-01-05T10:07:20.000000Z"}
  8m:
    Node w1: {Ready: "Unknown NodeStatusUnknown: Kubelet stopped posting node status."}
    Pod kube-system/kube-proxy-b: {Ready: false}
    DaemonSet kube-system/kube-proxy: {pods: [1, 0, 1]}
end: 3h
dump: {everything: true, exit: 1, causes: ["NodeNotReady w1 confirmed"], says: ["stopped posting node status"]}
