package kinds

import appsv1 "k8s.io/api/apps/v1"

// StatefulSet keeps as much of its template as a Pod keeps of its spec, and nothing of its claims.
var StatefulSet = &Kind{
	GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("StatefulSet"),
	Resource:         "statefulsets",
	Required:         true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "podManagementPolicy"}},
	Keep: allow(func(from, to *appsv1.StatefulSet) {
		to.Spec.Replicas = from.Spec.Replicas
		to.Spec.Selector = from.Spec.Selector
		to.Spec.UpdateStrategy = from.Spec.UpdateStrategy
		to.Spec.PodManagementPolicy = from.Spec.PodManagementPolicy
		to.Spec.Template.Spec = keptPodSpec(from.Spec.Template.Spec)
		to.Status.ObservedGeneration = from.Status.ObservedGeneration
		to.Status.Replicas = from.Status.Replicas
		to.Status.UpdatedReplicas = from.Status.UpdatedReplicas
		to.Status.ReadyReplicas = from.Status.ReadyReplicas
		to.Status.AvailableReplicas = from.Status.AvailableReplicas
	}),
}
