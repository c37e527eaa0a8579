package kinds

import (
	"crypto/x509"
	"encoding/pem"

	certificatesv1 "k8s.io/api/certificates/v1"
)

// CertificateSigningRequest keeps who asks, and for what name. The request and the certificate are dropped.
var CertificateSigningRequest = &Kind{
	GroupVersionKind: certificatesv1.SchemeGroupVersion.WithKind("CertificateSigningRequest"),
	Resource:         "certificatesigningrequests",
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "usages"}},
	Keep: allow(func(from, to *certificatesv1.CertificateSigningRequest) {
		to.Spec.SignerName = from.Spec.SignerName
		to.Spec.Username = from.Spec.Username
		to.Spec.Usages = from.Spec.Usages
		for _, c := range from.Status.Conditions {
			to.Status.Conditions = append(to.Status.Conditions, certificatesv1.CertificateSigningRequestCondition{Type: c.Type, Status: c.Status})
		}
		if name := commonName(from.Spec.Request); name != "" {
			to.Annotations = map[string]string{CommonName: name}
		}
	}),
}

func commonName(request []byte) string {
	block, _ := pem.Decode(request)
	if block == nil {
		return ""
	}
	parsed, err := x509.ParseCertificateRequest(block.Bytes)
	if err != nil {
		return ""
	}
	return parsed.Subject.CommonName
}
