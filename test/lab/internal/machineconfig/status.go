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
	s := &pool.Status
	target := pool.Spec.Configuration.Name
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

	// One cordon by hand keeps a pool Updating, although all its nodes have the config.
	updated := s.ReadyMachineCount == s.MachineCount
	var updatedMessage, updatingMessage string
	switch {
	case updated:
		s.Configuration = pool.Spec.Configuration
		updatedMessage = "All nodes are updated with MachineConfig " + target
	case pool.Spec.Paused:
		updatingMessage = "Pool is paused; will not update to MachineConfig " + target
	default:
		updatingMessage = "All nodes are updating to MachineConfig " + target
	}
	setCondition(s, mcfgv1.MachineConfigPoolUpdated, updated, "", updatedMessage)
	setCondition(s, mcfgv1.MachineConfigPoolUpdating, !updated && !pool.Spec.Paused, "", updatingMessage)

	degraded := len(complaints) > 0
	why := ""
	if degraded {
		why = fmt.Sprintf("%d nodes are reporting degraded status on sync", len(complaints))
	}
	setCondition(s, mcfgv1.MachineConfigPoolRenderDegraded, false, "", "")
	setCondition(s, mcfgv1.MachineConfigPoolNodeDegraded, degraded, why, strings.Join(complaints, ", "))
	setCondition(s, mcfgv1.MachineConfigPoolDegraded, degraded, "", strings.Join(complaints, ", "))
}

func setCondition(s *mcfgv1.MachineConfigPoolStatus, kind mcfgv1.MachineConfigPoolConditionType, value bool, why, message string) {
	want := mcfgv1.MachineConfigPoolCondition{Type: kind, Status: corev1.ConditionFalse, Reason: why, Message: message, LastTransitionTime: metav1.Now()}
	if value {
		want.Status = corev1.ConditionTrue
	}
	i := slices.IndexFunc(s.Conditions, func(c mcfgv1.MachineConfigPoolCondition) bool { return c.Type == kind })
	if i < 0 {
		s.Conditions = append(s.Conditions, want)
		return
	}
	if s.Conditions[i].Status == want.Status {
		want.LastTransitionTime = s.Conditions[i].LastTransitionTime
	}
	s.Conditions[i] = want
}
