package facts

import (
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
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

// OwnerOf is whoever writes a PDB.
func OwnerOf(v View, budget *policyv1.PodDisruptionBudget) owners.Owner {
	return owners.Of(budget, v.Upgrade.Config.AllBudgetOwners())
}

// LiftOf says whether a PDB's owner lets a pod go.
func LiftOf(v View, budget *policyv1.PodDisruptionBudget, pod *corev1.Pod) owners.Lift {
	return OwnerOf(v, budget).Lift(v.Timeline, pod, v.Now)
}

// RelaxBudget is the last resort against a PDB. One that an operator owns is never to be patched: the operator
// writes it back, and until then the drain may kill what it protects.
func RelaxBudget(v View, budget *policyv1.PodDisruptionBudget, spec, risk string) advice.Remedy {
	owner := OwnerOf(v, budget)
	switch {
	case !owner.Exists():
		return advice.Try(v.CLI.Run("-n %s patch pdb %s --type=merge -p %s", budget.Namespace, budget.Name, spec), risk)
	case owner.Remedy == "":
		return advice.Do(fmt.Sprintf("ask %s how its pods are to leave a node; if it lifts the PDB by itself, say so under budgetOwners in the config", owner))
	case owner.Object.Name == "":
		return advice.Do(owner.Remedy)
	}
	return advice.Do(fmt.Sprintf("in %s %s, %s", owner.Object.Kind, owner.Object, owner.Remedy))
}

// AddReplica is the remedy for a workload with too few. An autoscaler would undo a scale by hand.
func AddReplica(v View, workload ref.Object, how string) advice.Remedy {
	for _, scaler := range timeline.At(v.Now, timeline.Of[autoscalingv2.HorizontalPodAutoscaler](v.Timeline).In(workload.Namespace)) {
		if scaled := scaler.Spec.ScaleTargetRef; scaled.Kind == workload.Kind && scaled.Name == workload.Name {
			return advice.Try(how+", by raising minReplicas of HorizontalPodAutoscaler "+scaler.Name, "no downtime")
		}
	}
	return advice.Try(how, "no downtime")
}
