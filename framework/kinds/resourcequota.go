package kinds

import corev1 "k8s.io/api/core/v1"

// ResourceQuota shows how much of a quota is used when that refuses a pod.
var ResourceQuota = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("ResourceQuota"),
	Resource:         "resourcequotas",
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "hard"}},
	Keep: allow(func(from, to *corev1.ResourceQuota) {
		to.Spec.Hard = from.Spec.Hard
		to.Status.Used = from.Status.Used
	}),
}
