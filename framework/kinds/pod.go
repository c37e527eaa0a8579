package kinds

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// Pod keeps names, images, claims and what the scheduler goes by: no variables, arguments, probes or other volumes.
var Pod = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Pod"),
	Resource:         "pods",
	Required:         true,
	ComesAndGoes:     true,
	Signatures:       []Path{{"spec", "containers"}},
	Stamps: func(object Object) (stamps []Stamp) {
		pod := object.(*corev1.Pod)
		for _, condition := range pod.Status.Conditions {
			stamps = append(stamps, Stamp{cmp.Or(pod.Spec.NodeName, "the scheduler"), condition.LastTransitionTime.Time})
		}
		return stamps
	},
	Keep: allow(func(from, to *corev1.Pod) {
		to.Spec = keptPodSpec(from.Spec)
		to.Status.Phase = from.Status.Phase
		to.Status.Reason = from.Status.Reason
		to.Status.Message = redact.Text(from.Status.Message)
		to.Status.PodIP = from.Status.PodIP
		to.Status.Conditions = keptPodConditions(from.Status.Conditions)
		to.Status.InitContainerStatuses = keptStatuses(from.Status.InitContainerStatuses, from.Spec)
		to.Status.ContainerStatuses = keptStatuses(from.Status.ContainerStatuses, from.Spec)
	}),
}

func keptPodConditions(conditions []corev1.PodCondition) (kept []corev1.PodCondition) {
	for _, c := range conditions {
		unscheduled := c.Type == corev1.PodScheduled && c.Status != corev1.ConditionTrue
		if c.Type == corev1.PodReady || unscheduled {
			kept = append(kept, corev1.PodCondition{
				Type: c.Type, Status: c.Status, LastTransitionTime: c.LastTransitionTime, Reason: c.Reason, Message: redact.Text(c.Message),
			})
		}
	}
	return kept
}

func keptStatuses(statuses []corev1.ContainerStatus, spec corev1.PodSpec) (kept []corev1.ContainerStatus) {
	for _, c := range statuses {
		maskState(c.State, spec)
		maskState(c.LastTerminationState, spec)
		kept = append(kept, corev1.ContainerStatus{
			Name: c.Name, Ready: c.Ready, RestartCount: c.RestartCount, State: c.State, LastTerminationState: c.LastTerminationState,
		})
	}
	return kept
}

// maskState takes the pod's spec, since a container's last words may repeat its variables.
func maskState(state corev1.ContainerState, spec corev1.PodSpec) {
	if state.Waiting != nil {
		mask(&state.Waiting.Message)
	}
	if state.Terminated != nil && state.Terminated.Message != "" {
		state.Terminated.Message = redact.SecretsOf(spec).Redact(state.Terminated.Message)
	}
}
