package kinds

import configv1 "github.com/openshift/api/config/v1"

// Infrastructure tells a single node and a hosted control plane from a usual cluster.
var Infrastructure = &Kind{
	GroupVersionKind: configv1.GroupVersion.WithKind("Infrastructure"),
	Resource:         "infrastructures",
	Required:         true,
	Install:          configv1.Install,
	Signatures:       []Path{{"status", "infrastructureName"}, {"status", "controlPlaneTopology"}},
	Keep: allow(func(from, to *configv1.Infrastructure) {
		to.Status.ControlPlaneTopology = from.Status.ControlPlaneTopology
		to.Status.InfrastructureTopology = from.Status.InfrastructureTopology
	}),
}
