# https://github.com/okd-project/okd/issues/399
# The new OS ignores the name from DHCP, so a worker returns as "fedora". Its pending requests are taken from another report of the same upgrade.
follows: 24m
timeline:
  0s:
    Pod openshift-dns/dns-default-a: {owner: DaemonSet/dns-default, spec.nodeName: w1, Ready: true}
  16m:
    MachineConfigPool worker: {Updated: false, Updating: true}
  25m:
    Pod openshift-dns/dns-default-a: {Ready: false}
    DaemonSet openshift-dns/dns-default: {pods: [3, 2, 3]}
    ClusterOperator dns: {Progressing: 'True DNSReportsProgressingIsTrue: DNS "default" reports Progressing=True: "Have 2 available DNS pods, want 3."'}
  27m:
    CertificateSigningRequest csr-27: {spec.username: "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
  57m:
    CertificateSigningRequest csr-57: {spec.username: "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
  87m:
    CertificateSigningRequest csr-87: {spec.username: "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
  117m:
    CertificateSigningRequest csr-117: {spec.username: "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
  147m:
    CertificateSigningRequest csr-147: {spec.username: "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
  177m:
    CertificateSigningRequest csr-177: {spec.username: "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
end: 3h
dump: {everything: true, exit: 1, causes: ["CertificateNotApproved w1 likely"], says: ["csr-"]}
