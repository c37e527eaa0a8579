package kinds

import appsv1 "k8s.io/api/apps/v1"

// Deployment keeps as much of its template as a Pod keeps of its spec.
var Deployment = &Kind{
	GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("Deployment"),
	Resource:         "deployments",
	Required:         true,
	ComesAndGoes:     true,
	OtherGroup:       "extensions",
	Signatures:       []Path{{"spec", "progressDeadlineSeconds"}},
	Stamps: func(object Object) (stamps []Stamp) {
		for _, condition := range object.(*appsv1.Deployment).Status.Conditions {
			stamps = append(stamps, Stamp{"the controller manager", condition.LastTransitionTime.Time})
		}
		return stamps
	},
	Keep: allow(func(from, to *appsv1.Deployment) {
		to.Spec.Replicas = from.Spec.Replicas
		to.Spec.Selector = from.Spec.Selector
		to.Spec.Strategy = from.Spec.Strategy
		to.Spec.Paused = from.Spec.Paused
		to.Spec.Template.Spec = keptPodSpec(from.Spec.Template.Spec)
		to.Status.ObservedGeneration = from.Status.ObservedGeneration
		to.Status.Replicas = from.Status.Replicas
		to.Status.UpdatedReplicas = from.Status.UpdatedReplicas
		to.Status.ReadyReplicas = from.Status.ReadyReplicas
		to.Status.AvailableReplicas = from.Status.AvailableReplicas
		to.Status.Conditions = from.Status.Conditions
		for i := range to.Status.Conditions {
			mask(&to.Status.Conditions[i].Message)
		}
	}),
}
