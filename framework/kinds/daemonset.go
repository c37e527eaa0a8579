package kinds

import appsv1 "k8s.io/api/apps/v1"

// DaemonSet keeps as much of its template as a Pod keeps of its spec.
var DaemonSet = &Kind{
	GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("DaemonSet"),
	Resource:         "daemonsets",
	Required:         true,
	ComesAndGoes:     true,
	OtherGroup:       "extensions",
	Signatures:       []Path{{"status", "desiredNumberScheduled"}},
	Keep: allow(func(from, to *appsv1.DaemonSet) {
		to.Spec.Selector = from.Spec.Selector
		to.Spec.UpdateStrategy = from.Spec.UpdateStrategy
		to.Spec.Template.Spec = keptPodSpec(from.Spec.Template.Spec)
		to.Status.ObservedGeneration = from.Status.ObservedGeneration
		to.Status.DesiredNumberScheduled = from.Status.DesiredNumberScheduled
		to.Status.CurrentNumberScheduled = from.Status.CurrentNumberScheduled
		to.Status.UpdatedNumberScheduled = from.Status.UpdatedNumberScheduled
		to.Status.NumberReady = from.Status.NumberReady
		to.Status.NumberAvailable = from.Status.NumberAvailable
	}),
}
