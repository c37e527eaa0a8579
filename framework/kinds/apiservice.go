package kinds

import apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

// APIService shows which aggregated API is unavailable, and why.
var APIService = &Kind{
	GroupVersionKind: apiregistrationv1.SchemeGroupVersion.WithKind("APIService"),
	Resource:         "apiservices",
	Install:          apiregistrationv1.AddToScheme,
	Signatures:       []Path{{"spec", "groupPriorityMinimum"}},
	Keep: allow(func(from, to *apiregistrationv1.APIService) {
		to.Spec.Group = from.Spec.Group
		to.Spec.Version = from.Spec.Version
		to.Spec.Service = from.Spec.Service
		to.Status.Conditions = from.Status.Conditions
		for i := range to.Status.Conditions {
			mask(&to.Status.Conditions[i].Message)
		}
	}),
}
