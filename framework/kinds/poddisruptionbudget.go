package kinds

import policyv1 "k8s.io/api/policy/v1"

// PodDisruptionBudget keeps all that the eviction API decides by.
var PodDisruptionBudget = &Kind{
	GroupVersionKind: policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"),
	Resource:         "poddisruptionbudgets",
	Required:         true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"status", "disruptionsAllowed"}},
	Keep: allow(func(from, to *policyv1.PodDisruptionBudget) {
		// An empty selector means something else in that version.
		if from.APIVersion == "policy/v1beta1" {
			to.APIVersion = from.APIVersion
		}
		to.Spec.Selector = from.Spec.Selector
		to.Spec.MinAvailable = from.Spec.MinAvailable
		to.Spec.MaxUnavailable = from.Spec.MaxUnavailable
		to.Spec.UnhealthyPodEvictionPolicy = from.Spec.UnhealthyPodEvictionPolicy
		to.Status.ObservedGeneration = from.Status.ObservedGeneration
		to.Status.DisruptionsAllowed = from.Status.DisruptionsAllowed
		to.Status.CurrentHealthy = from.Status.CurrentHealthy
		to.Status.DesiredHealthy = from.Status.DesiredHealthy
		to.Status.ExpectedPods = from.Status.ExpectedPods
		to.Status.Conditions = from.Status.Conditions
		for i := range to.Status.Conditions {
			mask(&to.Status.Conditions[i].Message)
		}
	}),
}
