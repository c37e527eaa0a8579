package kinds

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"
)

// Infrastructure has the topology and the type of the platform. The rest of the platform's status names accounts and networks.
var Infrastructure = &Kind{
	GroupVersionKind: configv1.GroupVersion.WithKind("Infrastructure"),
	Resource:         "infrastructures",
	Required:         true,
	Install:          configv1.Install,
	Signatures:       []Path{{"status", "infrastructureName"}, {"status", "controlPlaneTopology"}},
	Keep: allow(func(from, to *configv1.Infrastructure) {
		to.Status.ControlPlaneTopology = from.Status.ControlPlaneTopology
		to.Status.InfrastructureTopology = from.Status.InfrastructureTopology
		platform := from.Status.Platform //nolint:staticcheck // old clusters have only this field
		if from.Status.PlatformStatus != nil {
			platform = cmp.Or(from.Status.PlatformStatus.Type, platform)
		}
		if platform != "" {
			to.Status.PlatformStatus = &configv1.PlatformStatus{Type: platform}
		}
	}),
}
