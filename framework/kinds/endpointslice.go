package kinds

import discoveryv1 "k8s.io/api/discovery/v1"

// EndpointSlice shows whether a Service has a server, also where that is not a pod.
var EndpointSlice = &Kind{
	GroupVersionKind: discoveryv1.SchemeGroupVersion.WithKind("EndpointSlice"),
	Resource:         "endpointslices",
	ListedOnce:       true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"addressType"}},
	Keep: allow(func(from, to *discoveryv1.EndpointSlice) {
		for _, endpoint := range from.Endpoints {
			to.Endpoints = append(to.Endpoints, discoveryv1.Endpoint{Conditions: endpoint.Conditions, TargetRef: endpoint.TargetRef})
		}
	}),
}
