package owners

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/kinds/addons"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Reaction is what KubeVirt does when a VM's pod is to be evicted.
type Reaction int

// The reactions.
const (
	Migrates Reaction = iota
	ShutsDown
	Refuses
)

// VM is the one that a pod runs.
type VM struct {
	ref.Object
	AtEviction Reaction
	// Collected is false if only its pod is in the evidence. It is then taken to migrate.
	Collected bool
	// Strategy is "" if the VM leaves it to the cluster's default.
	Strategy string
	// Obstacle is KubeVirt's reason why it cannot migrate.
	Obstacle string
}

// VMOf is false for a pod that runs none.
func VMOf(t *timeline.Timeline, pod *corev1.Pod, at time.Time) (VM, bool) {
	controller := metav1.GetControllerOfNoCopy(pod)
	if controller == nil || controller.Kind != kinds.VirtualMachineInstance.Kind {
		return VM{}, false
	}
	vm := VM{Object: ref.Object{Kind: controller.Kind, Namespace: pod.Namespace, Name: controller.Name}}
	instance := timeline.Of[addons.VirtualMachineInstance](t).Series(pod.Namespace, controller.Name).At(at)
	if instance == nil {
		return vm, true
	}
	vm.Collected = true
	vm.Strategy = instance.Spec.EvictionStrategy
	migratable := true
	for _, condition := range instance.Status.Conditions {
		if condition.Status == "False" {
			migratable = false
			vm.Obstacle = condition.Message
		}
	}
	strategy := cmp.Or(vm.Strategy, defaultStrategy(t, pod, at))
	switch {
	case strategy == "None" || (strategy == "LiveMigrateIfPossible" && !migratable):
		vm.AtEviction = ShutsDown
	case strategy == "LiveMigrate" && !migratable:
		vm.AtEviction = Refuses
	}
	return vm, true
}

// defaultStrategy is OpenShift Virtualization's, or else KubeVirt's own. KubeVirt makes a PDB only for a VM that must migrate.
func defaultStrategy(t *timeline.Timeline, pod *corev1.Pod, at time.Time) string {
	if t.Plain() && len(t.BudgetsOf(pod, at)) == 0 {
		return "None"
	}
	return "LiveMigrate"
}
