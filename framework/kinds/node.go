package kinds

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Node keeps no heartbeat, so that a node in which nothing else changes is not recorded again.
var Node = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Node"),
	Resource:         "nodes",
	Required:         true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"status", "nodeInfo"}, {"metadata", "annotations", MachineConfigPrefix + "currentConfig"}},
	Stamps: func(object Object) (stamps []Stamp) {
		node := object.(*corev1.Node)
		for _, condition := range node.Status.Conditions {
			stamps = append(stamps, Stamp{node.Name, condition.LastTransitionTime.Time}, Stamp{node.Name, condition.LastHeartbeatTime.Time})
		}
		return stamps
	},
	Keep: allow(func(from, to *corev1.Node) {
		to.Spec.ProviderID = from.Spec.ProviderID
		to.Spec.PodCIDR = from.Spec.PodCIDR
		to.Spec.PodCIDRs = from.Spec.PodCIDRs
		to.Spec.Taints = from.Spec.Taints
		to.Spec.Unschedulable = from.Spec.Unschedulable
		to.Status.Allocatable = from.Status.Allocatable
		to.Status.NodeInfo = from.Status.NodeInfo
		to.Status.Conditions = from.Status.Conditions
		for i := range to.Status.Conditions {
			to.Status.Conditions[i].LastHeartbeatTime = metav1.Time{}
			mask(&to.Status.Conditions[i].Message)
		}
	}),
}
