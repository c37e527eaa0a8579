# https://github.com/kubesphere/kubesphere/issues/2932
# The upgrade left the new CoreDNS pods without a Corefile in their mounted ConfigMap. The old pods still serve.
plain: true
follows: 9m
timeline:
  5m:
    Deployment kube-system/coredns: {generation: [2, 2], pods: [2, 1, 2]}
    Pod kube-system/coredns-b: {deleted: true}
    Pod kube-system/coredns-c: {owner: Deployment/coredns, spec.nodeName: w1, image: "coredns:v1.12.1", Ready: false, crashes: 1}
    Pod kube-system/coredns-d: {owner: Deployment/coredns, spec.nodeName: w2, image: "coredns:v1.12.1", Ready: false, crashes: 1}
  15m:
    Deployment kube-system/coredns: {Progressing: 'False ProgressDeadlineExceeded: ReplicaSet "coredns-5d4f" has timed out progressing.'}
  2h58m:
    Pod kube-system/coredns-c: {crashes: 38}
    Pod kube-system/coredns-d: {crashes: 38}
logs:
  - namespace: kube-system
    pod: coredns-c
    container: main
    text: |
      loading Caddyfile via flag: open /etc/coredns/Corefile: no such file or directory
  - namespace: kube-system
    pod: coredns-d
    container: main
    text: |
      loading Caddyfile via flag: open /etc/coredns/Corefile: no such file or directory
end: 3h
dump: {everything: true, exit: 1, causes: ["ContainerRestarting kube-system/coredns-c confirmed"], says: ["Corefile: no such file or directory"]}
