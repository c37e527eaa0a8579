plain: true
follows: 9m
outages: [[2m, 3m], [3m20s, 4m]]
command: {started: 1m, ended: 9m}
timeline:
  0s:
    Node cp2: {Ready: true, kubelet: v1.34.3}
    Pod kube-system/kube-apiserver-cp2: {static: cp2, image: "kube-apiserver:v1.34.3", Ready: true}
end: 9m30s
ended: finished
want: {exit: 1, checks: {connection/new: fail}, causes: [APIUnavailable kube-api confirmed healed]}
