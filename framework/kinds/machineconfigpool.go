package kinds

import mcfgv1 "github.com/openshift/api/machineconfiguration/v1"

// MachineConfigPool keeps the names of its configs, and not their sources.
var MachineConfigPool = &Kind{
	GroupVersionKind: mcfgv1.GroupVersion.WithKind("MachineConfigPool"),
	Resource:         "machineconfigpools",
	Required:         true,
	Install:          mcfgv1.Install,
	Signatures:       []Path{{"status", "machineCount"}},
	Stamps: func(object Object) (stamps []Stamp) {
		for _, condition := range object.(*mcfgv1.MachineConfigPool).Status.Conditions {
			stamps = append(stamps, Stamp{"the machine-config controller", condition.LastTransitionTime.Time})
		}
		return stamps
	},
	Keep: allow(func(from, to *mcfgv1.MachineConfigPool) {
		to.Spec.Configuration.Name = from.Spec.Configuration.Name
		to.Spec.MachineConfigSelector = from.Spec.MachineConfigSelector
		to.Spec.NodeSelector = from.Spec.NodeSelector
		to.Spec.MaxUnavailable = from.Spec.MaxUnavailable
		to.Spec.Paused = from.Spec.Paused
		to.Status.ObservedGeneration = from.Status.ObservedGeneration
		to.Status.Configuration.Name = from.Status.Configuration.Name
		to.Status.MachineCount = from.Status.MachineCount
		to.Status.UpdatedMachineCount = from.Status.UpdatedMachineCount
		to.Status.ReadyMachineCount = from.Status.ReadyMachineCount
		to.Status.UnavailableMachineCount = from.Status.UnavailableMachineCount
		to.Status.DegradedMachineCount = from.Status.DegradedMachineCount
		to.Status.Conditions = from.Status.Conditions
		for i := range to.Status.Conditions {
			mask(&to.Status.Conditions[i].Message)
		}
	}),
}
