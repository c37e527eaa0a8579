follows: 24m
timeline:
  27m:
    CertificateSigningRequest csr-a: {metadata.annotations: {upgradecheck/common-name: "system:node:localhost"}, spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
end: 2h
ended: stalled
want: {exit: 1, causes: [CertificateNotApproved w1 likely], says: [come back as localhost, do not approve], never: [certificate approve]}
