package kinds

import corev1 "k8s.io/api/core/v1"

// Service leads from a webhook or a probed URL to the pods that serve it.
var Service = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Service"),
	Resource:         "services",
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "sessionAffinity"}},
	Keep: allow(func(from, to *corev1.Service) {
		to.Spec.Selector = from.Spec.Selector
		to.Spec.Ports = from.Spec.Ports
		to.Spec.ClusterIP = from.Spec.ClusterIP
		to.Spec.ExternalIPs = from.Spec.ExternalIPs
		to.Status.LoadBalancer = from.Status.LoadBalancer
	}),
}
