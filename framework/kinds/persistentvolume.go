package kinds

import corev1 "k8s.io/api/core/v1"

// PersistentVolume keeps where a volume can be used. Its source names servers and secrets.
var PersistentVolume = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("PersistentVolume"),
	Resource:         "persistentvolumes",
	Signatures:       []Path{{"spec", "persistentVolumeReclaimPolicy"}},
	Keep: allow(func(from, to *corev1.PersistentVolume) {
		to.Spec.NodeAffinity = from.Spec.NodeAffinity
		to.Status.Phase = from.Status.Phase
	}),
}
