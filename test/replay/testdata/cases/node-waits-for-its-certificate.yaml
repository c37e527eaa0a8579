follows: 24m
timeline:
  27m:
    CertificateSigningRequest csr-a: {spec.username: "system:node:w1", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
end: 2h
ended: stalled
want: {exit: 1, causes: [CertificateNotApproved w1 confirmed], says: [adm certificate approve csr-a]}
dump: {exit: 1, causes: [CertificateNotApproved w1 confirmed]}
