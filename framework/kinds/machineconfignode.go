package kinds

import (
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// MachineConfigNode has the error of its node's drain, which is otherwise only in a log.
var MachineConfigNode = &Kind{
	GroupVersionKind: mcfgv1.GroupVersion.WithKind("MachineConfigNode"),
	Resource:         "machineconfignodes",
	Install:          mcfgv1.Install,
	Signatures:       []Path{{"spec", "configVersion"}},
	Keep: allow(func(from, to *mcfgv1.MachineConfigNode) {
		to.Spec.Node = from.Spec.Node
		to.Spec.Pool = from.Spec.Pool
		if drained := meta.FindStatusCondition(from.Status.Conditions, string(mcfgv1.MachineConfigNodeUpdateDrained)); drained != nil {
			mask(&drained.Message)
			to.Status.Conditions = []metav1.Condition{*drained}
		}
	}),
}
