package machineconfig

import (
	"fmt"
	"slices"
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func setStatus(pool *mcfgv1.MachineConfigPool, nodes []*corev1.Node) {
	s, target := &pool.Status, pool.Spec.Configuration.Name
	*s = mcfgv1.MachineConfigPoolStatus{ObservedGeneration: pool.Generation, Configuration: s.Configuration, Conditions: s.Conditions}
	var complaints []string
	for _, node := range nodes {
		s.MachineCount++
		updated := node.Annotations[currentConfig] == target
		if updated {
			s.UpdatedMachineCount++
		}
		if unavailable(node) {
			s.UnavailableMachineCount++
		} else if updated {
			s.ReadyMachineCount++
		}
		if node.Annotations[State] == "Degraded" {
			s.DegradedMachineCount++
			complaints = append(complaints, fmt.Sprintf("Node %s is reporting: %q", node.Name, node.Annotations[reason]))
		}
	}

	updated, updating := s.UpdatedMachineCount == s.MachineCount, ""
	switch {
	case updated:
		s.Configuration = pool.Spec.Configuration
	case pool.Spec.Paused:
		updating = "Pool is paused; will not update to " + target
	default:
		updating = "All nodes are updating to " + target
	}
	setCondition(s, mcfgv1.MachineConfigPoolUpdated, updated, "")
	setCondition(s, mcfgv1.MachineConfigPoolUpdating, !updated && !pool.Spec.Paused, updating)
	setCondition(s, mcfgv1.MachineConfigPoolNodeDegraded, len(complaints) > 0, strings.Join(complaints, ", "))
	setCondition(s, mcfgv1.MachineConfigPoolDegraded, len(complaints) > 0, "")
}

func setCondition(s *mcfgv1.MachineConfigPoolStatus, kind mcfgv1.MachineConfigPoolConditionType, value bool, message string) {
	want := mcfgv1.MachineConfigPoolCondition{Type: kind, Status: corev1.ConditionFalse, Message: message, LastTransitionTime: metav1.Now()}
	if value {
		want.Status = corev1.ConditionTrue
	}
	switch i := slices.IndexFunc(s.Conditions, func(c mcfgv1.MachineConfigPoolCondition) bool { return c.Type == kind }); {
	case i < 0:
		s.Conditions = append(s.Conditions, want)
	case s.Conditions[i].Status != want.Status:
		s.Conditions[i] = want
	default:
		s.Conditions[i].Message = message
	}
}
