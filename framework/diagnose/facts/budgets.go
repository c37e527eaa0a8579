package facts

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Budget is nil for a PDB that is not in the evidence at the view's time.
func Budget(v View, budget ref.Object) *policyv1.PodDisruptionBudget {
	return v.Budgets.Series(budget.Namespace, budget.Name).At(v.Now)
}

// HoldOf gives a pod with its PDBs, and how they keep it from being evicted. A hold that is a fault's, and still meant to be in force, is none.
func HoldOf(v View, subject ref.Object) (drain.Pod, drain.Hold) {
	pod := drain.Pod{Pod: Pod(v, subject)}
	if pod.Pod == nil || heldOnPurpose(v, pod.Pod) {
		return pod, drain.NotHeld
	}
	pod.Budgets = v.BudgetsOf(pod.Pod, v.Now)
	return pod, pod.Hold(v.Timeline, v.Now)
}

func heldOnPurpose(v View, pod *corev1.Pod) bool {
	for _, f := range v.Faults {
		kind := fault.Named(f.Kind)
		ours := f.Run == pod.Labels[recording.RunLabel] && slices.Contains(f.Nodes, pod.Spec.NodeName)
		inForce := f.To.IsZero() || v.Now.Before(f.To.Add(v.Limits().Allowances.Reconnect.Duration))
		if kind != nil && kind.HoldsDrain && ours && inForce {
			return true
		}
	}
	return false
}

// UnreadyPeers are the pods that a PDB misses, on any node. The pod that it holds counts only if it is the only one.
func UnreadyPeers(v View, budget *policyv1.PodDisruptionBudget, held string) (peers []*corev1.Pod) {
	for _, pod := range v.PodsOf(budget, v.Now) {
		leaving := timeline.PodFinished(pod) || pod.DeletionTimestamp != nil
		if !timeline.PodReady(pod) && !leaving {
			peers = append(peers, pod)
		}
	}
	if len(peers) > 1 {
		peers = slices.DeleteFunc(peers, func(pod *corev1.Pod) bool { return pod.Name == held })
	}
	return peers
}

// UncollectedPods says how to get those of a PDB.
func UncollectedPods(v View, budget *policyv1.PodDisruptionBudget) (command, missing string) {
	command = v.CLI.Run("-n %s get pods -o yaml", budget.Namespace)
	return command, "its pods were not collected: " + command
}
