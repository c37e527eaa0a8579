plain: true
timeline:
  0s:
    Deployment kube-system/coredns: {pods: [3, 2, 3]}
    Pod kube-system/coredns-c: {owner: Deployment/coredns, status.phase: Pending, PodScheduled: "False Unschedulable: 0/3 nodes are available"}
end: 1m
dump: {checks: {Control plane: warn}, causes: [PodUnschedulable kube-system/coredns-c confirmed]}
