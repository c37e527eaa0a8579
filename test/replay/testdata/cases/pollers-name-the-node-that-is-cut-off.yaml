follows: 32m
end: 33m
ended: finished
timeline:
  8m50s:
    Pod openshift-ovn-kubernetes/ovnkube-node-b: {owner: DaemonSet/ovnkube-node, spec.nodeName: w1, Ready: true}
pollers:
  m1: {}
  w1: {in-cluster-api: [[9m, 10m]], in-cluster-dns: [[9m, 10m]], in-cluster-pods: [[9m, 10m]]}
  w2: {}
want:
  exit: 1
  checks: {in-cluster-api: fail, in-cluster-dns: fail, in-cluster-pods: fail}
  causes: [PodNetworkDown w1 likely healed]
  says: [while those on other nodes could, ovnkube-node-b had started there]
