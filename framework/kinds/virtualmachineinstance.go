package kinds

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/upgradecheck/upgradecheck/framework/kinds/addons"
)

var virtualMachineInstanceKind = schema.GroupVersionKind{Group: "kubevirt.io", Version: "v1", Kind: "VirtualMachineInstance"}

// VirtualMachineInstance keeps whether a VM must and can migrate. The rest of its spec may hold cloud-init's secrets.
var VirtualMachineInstance = &Kind{
	GroupVersionKind: virtualMachineInstanceKind,
	Resource:         "virtualmachineinstances",
	ListedOnce:       true,
	ComesAndGoes:     true,
	Install:          addons.Install[addons.VirtualMachineInstance](virtualMachineInstanceKind),
	Signatures:       []Path{{"spec", "domain", "devices"}},
	Keep: allow(func(from, to *addons.VirtualMachineInstance) {
		to.Spec.EvictionStrategy = from.Spec.EvictionStrategy
		for _, condition := range from.Status.Conditions {
			if condition.Type == "LiveMigratable" {
				mask(&condition.Message)
				to.Status.Conditions = []addons.Condition{condition}
			}
		}
	}),
}
