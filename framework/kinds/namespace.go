package kinds

import corev1 "k8s.io/api/core/v1"

// Namespace is recorded for its labels, which webhooks select by.
var Namespace = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Namespace"),
	Resource:         "namespaces",
	Required:         true,
	Signatures:       []Path{{"spec", "finalizers"}},
	Keep: allow(func(from, to *corev1.Namespace) {
		to.Status.Phase = from.Status.Phase
	}),
}
