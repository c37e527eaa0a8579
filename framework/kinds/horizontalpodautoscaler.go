package kinds

import autoscalingv2 "k8s.io/api/autoscaling/v2"

// HorizontalPodAutoscaler shows which workloads cannot be scaled by hand.
var HorizontalPodAutoscaler = &Kind{
	GroupVersionKind: autoscalingv2.SchemeGroupVersion.WithKind("HorizontalPodAutoscaler"),
	Resource:         "horizontalpodautoscalers",
	ListedOnce:       true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "scaleTargetRef"}},
	Keep: allow(func(from, to *autoscalingv2.HorizontalPodAutoscaler) {
		to.Spec.ScaleTargetRef = from.Spec.ScaleTargetRef
		to.Spec.MinReplicas = from.Spec.MinReplicas
		to.Spec.MaxReplicas = from.Spec.MaxReplicas
	}),
}
