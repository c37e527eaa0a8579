# A retired machine has asked since yesterday, w1 lacks only a serving certificate, and its client certificate was approved.
follows: 24m
timeline:
  0s:
    CertificateSigningRequest csr-old: &retired {spec.username: "system:node:retired", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet}
  27m:
    CertificateSigningRequest csr-again: *retired
    CertificateSigningRequest csr-serving: {spec.username: "system:node:w1", spec.signerName: kubernetes.io/kubelet-serving}
    CertificateSigningRequest csr-approved: {spec.username: "system:node:w1", spec.signerName: kubernetes.io/kube-apiserver-client-kubelet, Approved: true}
end: 2h
ended: stalled
want: {exit: 1, causes: [NodeNotReady w1 confirmed]}
