# One control-plane node and two workers go from 1.33.4 to 1.34.3. A case that follows it past 2m
# has outages: [[2m, 3m], [3m20s, 4m]], for etcd and for the API server.
timeline:
  0s:
    Node cp: {metadata.labels: {node-role.kubernetes.io/control-plane: ""}, Ready: true, kubelet: v1.33.4}
    Node w1: &old {Ready: true, kubelet: v1.33.4}
    Node w2: *old
    Lease kube-node-lease/cp: &heartbeat {renewing: true, spec.leaseDurationSeconds: 60}
    Lease kube-node-lease/w1: *heartbeat
    Lease kube-node-lease/w2: *heartbeat
    Pod kube-system/etcd-cp: {static: cp, image: "registry.example:5000/etcd:3.5.21-0", Ready: true}
    Pod kube-system/kube-apiserver-cp: {static: cp, image: "registry.example:5000/kube-apiserver:v1.33.4", Ready: true}
    Pod kube-system/kube-controller-manager-cp: {static: cp, image: "registry.example:5000/kube-controller-manager:v1.33.4", Ready: true}
    Pod kube-system/kube-scheduler-cp: {static: cp, image: "registry.example:5000/kube-scheduler:v1.33.4", Ready: true}
    DaemonSet kube-system/kube-proxy: {generation: [1, 1], pods: [1, 1, 1]}
    Pod kube-system/kube-proxy-a: {owner: DaemonSet/kube-proxy, spec.nodeName: w1, image: "kube-proxy:v1.33.4", Ready: true}
    Deployment kube-system/coredns: {generation: [1, 1], pods: [2, 2, 2]}
    Pod kube-system/coredns-a: &dns {owner: Deployment/coredns, spec.nodeName: cp, image: "coredns:v1.12.0", Ready: true}
    Pod kube-system/coredns-b: *dns
  3m4s:
    Pod kube-system/etcd-cp: {deleted: true}
  3m8s:
    Pod kube-system/etcd-cp: {static: cp, image: "registry.example:5000/etcd:3.6.5-0", Ready: true}
  4m8s:
    Pod kube-system/kube-apiserver-cp: {deleted: true}
  4m9s:
    Pod kube-system/kube-apiserver-cp: {static: cp, image: "registry.example:5000/kube-apiserver:v1.34.3", Ready: true}
  4m20s:
    Pod kube-system/kube-controller-manager-cp: {deleted: true}
    Pod kube-system/kube-scheduler-cp: {deleted: true}
  4m30s:
    Pod kube-system/kube-controller-manager-cp: {static: cp, image: "registry.example:5000/kube-controller-manager:v1.34.3", Ready: true}
    Pod kube-system/kube-scheduler-cp: {static: cp, image: "registry.example:5000/kube-scheduler:v1.34.3", Ready: true}
  5m:
    DaemonSet kube-system/kube-proxy: {generation: [2, 2], pods: [0, 0, 1]}
    Pod kube-system/kube-proxy-a: {deleted: true}
  5m10s:
    DaemonSet kube-system/kube-proxy: {pods: [1, 1, 1]}
    Pod kube-system/kube-proxy-b: {owner: DaemonSet/kube-proxy, spec.nodeName: w1, image: "kube-proxy:v1.34.3", Ready: true}
  6m:
    Node cp: {kubelet: v1.34.3}
  7m:
    Node w1: &cordoned {spec.unschedulable: true}
  7m30s:
    Node w1: &upgraded {kubelet: v1.34.3, spec.unschedulable: false}
  8m:
    Node w2: *cordoned
  8m30s:
    Node w2: *upgraded
