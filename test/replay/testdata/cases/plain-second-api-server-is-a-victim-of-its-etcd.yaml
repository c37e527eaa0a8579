plain: true
timeline:
  0s:
    Node cp2: {Ready: true, kubelet: v1.33.4}
    Pod kube-system/etcd-cp2: {static: cp2, image: "etcd:3.5.21-0", Ready: true}
    Pod kube-system/kube-apiserver-cp2: {static: cp2, image: "kube-apiserver:v1.33.4", Ready: true}
  2m: {Pod kube-system/etcd-cp2: {Ready: false, crashes: 4}}
  3m: {Pod kube-system/kube-apiserver-cp2: {Ready: false, crashes: 4}}
end: 10m
ended: timeout
want: &broken {exit: 1, state: stuck, causes: [ControlPlaneComponentFailing kube-system/etcd-cp2 confirmed], victims: [kube-apiserver-cp2]}
dump: *broken
