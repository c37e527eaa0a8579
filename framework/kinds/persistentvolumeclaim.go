package kinds

import corev1 "k8s.io/api/core/v1"

// PersistentVolumeClaim shows why a pod waits for its volume.
var PersistentVolumeClaim = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"),
	Resource:         "persistentvolumeclaims",
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "volumeName"}},
	Keep: allow(func(from, to *corev1.PersistentVolumeClaim) {
		to.Spec.VolumeName = from.Spec.VolumeName
		to.Spec.StorageClassName = from.Spec.StorageClassName
		to.Status.Phase = from.Status.Phase
	}),
}
