package kinds

import controlplanev1alpha1 "github.com/openshift/api/operatorcontrolplane/v1alpha1"

// PodNetworkConnectivityCheck keeps its latest result. Its log changes every minute.
var PodNetworkConnectivityCheck = &Kind{
	GroupVersionKind: controlplanev1alpha1.GroupVersion.WithKind("PodNetworkConnectivityCheck"),
	Resource:         "podnetworkconnectivitychecks",
	ComesAndGoes:     true,
	Install:          controlplanev1alpha1.Install,
	Signatures:       []Path{{"spec", "targetEndpoint"}},
	Keep: allow(func(from, to *controlplanev1alpha1.PodNetworkConnectivityCheck) {
		to.Spec.SourcePod = from.Spec.SourcePod
		to.Spec.TargetEndpoint = from.Spec.TargetEndpoint
		to.Status.Conditions = from.Status.Conditions
		for i := range to.Status.Conditions {
			mask(&to.Status.Conditions[i].Message)
		}
	}),
}
