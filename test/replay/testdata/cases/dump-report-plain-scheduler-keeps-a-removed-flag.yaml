# https://github.com/kubernetes/kubeadm/issues/2716
# The scheduler's manifest still has --address, which the new version removed. The first sign was that pods stayed Pending.
plain: true
follows: 9m
timeline:
  4m40s:
    Pod kube-system/kube-scheduler-cp: {Ready: false, crashes: 1}
  5m10s:
    DaemonSet kube-system/kube-proxy: {pods: [0, 0, 1]}
    Pod kube-system/kube-proxy-b: {spec.nodeName: "", status.phase: Pending, Ready: false}
  7m10s:
    Deployment shop/cart: {generation: [1, 1], pods: [1, 0, 1]}
    Pod shop/cart-b: {owner: Deployment/cart, status.phase: Pending}
  2h58m:
    Pod kube-system/kube-scheduler-cp: {crashes: 39}
logs:
  - namespace: kube-system
    pod: kube-scheduler-cp
    container: main
    text: |
      Error: unknown flag: --address
end: 3h
dump: {everything: true, exit: 1, causes: ["ControlPlaneComponentFailing kube-system/kube-scheduler-cp confirmed"], says: ["unknown flag: --address"]}
