package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/upgradecheck/upgradecheck/framework/kinds/addons"
)

var longhorn = schema.GroupVersion{Group: "longhorn.io", Version: "v1beta2"}

// LonghornReplica shows which node has the last healthy copy of a volume.
var LonghornReplica = &Kind{
	GroupVersionKind: longhorn.WithKind("Replica"),
	Resource:         "replicas",
	ListedOnce:       true,
	ComesAndGoes:     true,
	Install:          addons.Install[addons.LonghornReplica](longhorn.WithKind("Replica")),
	Signatures:       []Path{{"spec", "healthyAt"}},
	Keep: allow(func(from, to *addons.LonghornReplica) {
		to.Spec = from.Spec
		to.Status = from.Status
	}),
}

// LonghornDrainPolicy names the one setting whose value is kept. Others hold addresses of backups.
const LonghornDrainPolicy = "node-drain-policy"

// LonghornSetting says what Longhorn does about such a node.
var LonghornSetting = &Kind{
	GroupVersionKind: longhorn.WithKind("Setting"),
	Resource:         "settings",
	ListedOnce:       true,
	Install:          addons.Install[addons.LonghornSetting](longhorn.WithKind("Setting")),
	Signatures:       []Path{{"status", "applied"}},
	Keep: allow(func(from, to *addons.LonghornSetting) {
		if from.Name == LonghornDrainPolicy {
			to.Value = from.Value
		}
	}),
}
