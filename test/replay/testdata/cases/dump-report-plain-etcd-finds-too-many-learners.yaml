# https://github.com/etcd-io/etcd/issues/19557
# etcd 3.5 never stored that two members were promoted, so 3.6 sees two learners and will not start. Here kubeadm has not rolled back.
plain: true
follows: 3m8s
timeline:
  0s:
    Node cp2: {metadata.labels: {node-role.kubernetes.io/control-plane: ""}, Ready: true, kubelet: v1.33.4}
    Lease kube-node-lease/cp2: {renewing: true, spec.leaseDurationSeconds: 60}
    Pod kube-system/etcd-cp2: {static: cp2, image: "registry.example:5000/etcd:3.5.16-0", Ready: true}
    Pod kube-system/kube-apiserver-cp2: {static: cp2, image: "registry.example:5000/kube-apiserver:v1.33.4", Ready: true}
    Pod kube-system/kube-controller-manager-cp2: {static: cp2, image: "registry.example:5000/kube-controller-manager:v1.33.4", Ready: true}
    Pod kube-system/kube-scheduler-cp2: {static: cp2, image: "registry.example:5000/kube-scheduler:v1.33.4", Ready: true}
    Node cp3: {metadata.labels: {node-role.kubernetes.io/control-plane: ""}, Ready: true, kubelet: v1.33.4}
    Lease kube-node-lease/cp3: {renewing: true, spec.leaseDurationSeconds: 60}
    Pod kube-system/etcd-cp3: {static: cp3, image: "registry.example:5000/etcd:3.5.16-0", Ready: true}
    Pod kube-system/kube-apiserver-cp3: {static: cp3, image: "registry.example:5000/kube-apiserver:v1.33.4", Ready: true}
    Pod kube-system/kube-controller-manager-cp3: {static: cp3, image: "registry.example:5000/kube-controller-manager:v1.33.4", Ready: true}
    Pod kube-system/kube-scheduler-cp3: {static: cp3, image: "registry.example:5000/kube-scheduler:v1.33.4", Ready: true}
  3m20s:
    Pod kube-system/etcd-cp: {Ready: false, crashes: 1}
  4m:
    Pod kube-system/kube-apiserver-cp: {Ready: false, crashes: 1}
  2h58m:
    Pod kube-system/etcd-cp: {crashes: 39}
    Pod kube-system/kube-apiserver-cp: {crashes: 34}
logs:
  - namespace: kube-system
    pod: etcd-cp
    container: main
    text: |
      {"level":"info","ts":"2026-01-05T12:57:58.100Z","caller":"embed/etcd.go:426","msg":"closed etcd server","name":"cp"}
      {"level":"fatal","ts":"2026-01-05T12:57:58.200Z","caller":"etcdmain/etcd.go:183","msg":"discovery failed","error":"membership: too many learner member in cluster","stacktrace":"go.etcd.io/etcd/server/v3/etcdmain.startEtcdOrProxyV2\n\tgo.etcd.io/etcd/server/v3/etcdmain/etcd.go:183"}
  - namespace: kube-system
    pod: kube-apiserver-cp
    container: main
    text: |
      W0105 12:57:40.100000       1 logging.go:55] [core] grpc: addrConn.createTransport failed to connect to {Addr: "127.0.0.1:2379"}. Err: connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:2379: connect: connection refused"
      F0105 12:57:45.100000       1 instance.go:226] Error creating leases: error creating storage factory: context deadline exceeded
end: 3h
dump: {everything: true, exit: 1, causes: ["ControlPlaneComponentFailing kube-system/etcd-cp confirmed", "ControlPlaneComponentFailing kube-system/kube-apiserver-cp confirmed"], says: ["too many learner member in cluster"]}
