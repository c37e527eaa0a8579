package drain

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Pod is a pod that a drain has to remove, with the PDBs that select it.
type Pod struct {
	*corev1.Pod
	Budgets []*policyv1.PodDisruptionBudget
}

// Remaining lists the pods that a drain of a node would have to remove at a time.
func Remaining(t *timeline.Timeline, node string, at time.Time) []Pod {
	return remainingOf(t, t.EverOn(node), node, at)
}

// MaybeHeld is Remaining without the namespaces whose PDBs plainly hold nothing. It is
// asked of every node, and unpacking every pod of a large cluster is slow.
func MaybeHeld(t *timeline.Timeline, node string, at time.Time) []Pod {
	var candidates []*timeline.Series[corev1.Pod]
	for _, pod := range t.EverOn(node) {
		if mayHold(t.Budgets.In(pod.Namespace), at) {
			candidates = append(candidates, pod)
		}
	}
	return remainingOf(t, candidates, node, at)
}

// mayHold is true of two PDBs whatever they allow, since they may overlap.
func mayHold(budgets []*timeline.Series[policyv1.PodDisruptionBudget], at time.Time) bool {
	seenOne := false
	for _, series := range budgets {
		budget := series.At(at)
		if budget == nil {
			continue
		}
		if seenOne || budget.Status.DisruptionsAllowed <= 0 || stale(budget) {
			return true
		}
		seenOne = true
	}
	return false
}

func stale(budget *policyv1.PodDisruptionBudget) bool {
	return budget.Status.ObservedGeneration < budget.Generation
}

func remainingOf(t *timeline.Timeline, candidates []*timeline.Series[corev1.Pod], node string, at time.Time) []Pod {
	var pods []Pod
	for _, pod := range timeline.At(at, candidates) {
		if pod.Spec.NodeName != node || !timeline.Drainable(pod) {
			continue
		}
		pods = append(pods, Pod{Pod: pod, Budgets: t.BudgetsOf(pod, at)})
	}
	return pods
}

// Departures are the times at which the pods that a drain began with went away.
func Departures(t *timeline.Timeline, node string, drain timeline.Span) []time.Time {
	var times []time.Time
	for _, left := range t.Departures(node, drain) {
		if left.Drained && !left.Arrived.After(drain.From) {
			times = append(times, left.Time)
		}
	}
	return times
}

// Hold is how PDBs stand in the way of an eviction.
type Hold int

// The holds. The last two never lift by themselves.
const (
	NotHeld Hold = iota
	// Exhausted budgets would allow the eviction if more pods were healthy.
	Exhausted
	Impossible
	Overlapping
)

// Hold follows the eviction API's own rules.
func (p Pod) Hold(t *timeline.Timeline, at time.Time) Hold {
	runs := p.DeletionTimestamp == nil && p.Status.Phase != corev1.PodPending && !timeline.PodFinished(p.Pod)
	if len(p.Budgets) == 0 || !runs {
		return NotHeld
	}
	if len(p.Budgets) > 1 {
		return Overlapping
	}
	budget := p.Budgets[0]
	status := budget.Status
	alwaysAllows := ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow
	isMet := status.CurrentHealthy >= status.DesiredHealthy && status.DesiredHealthy > 0
	if !timeline.PodReady(p.Pod) && (alwaysAllows || isMet) {
		return NotHeld
	}
	switch {
	case stale(budget) && !Uncountable(budget):
		return Exhausted
	case status.DisruptionsAllowed > 0:
		return NotHeld
	case impossible(t, budget, at):
		return Impossible
	}
	return Exhausted
}

// Unseen lists the PDBs that allow no eviction, and none of whose pods were collected.
func Unseen(t *timeline.Timeline, at time.Time) []*policyv1.PodDisruptionBudget {
	return slices.DeleteFunc(timeline.At(at, t.Budgets.All()), func(budget *policyv1.PodDisruptionBudget) bool {
		mayBlock := budget.Status.DisruptionsAllowed <= 0 && budget.Status.ExpectedPods != 0 && !Guard(budget)
		return !mayBlock || t.HasAllIn(kinds.Pod, budget.Namespace) || len(t.PodsOf(budget, at)) > 0
	})
}

// Guard says whether a PDB protects the control plane's quorum through guard pods.
func Guard(budget *policyv1.PodDisruptionBudget) bool {
	return strings.HasPrefix(budget.Namespace, "openshift-") && strings.Contains(budget.Name, "-guard")
}

// impossible says whether a PDB allows no eviction even with all its pods healthy.
func impossible(t *timeline.Timeline, budget *policyv1.PodDisruptionBudget, at time.Time) bool {
	if Guard(budget) {
		return false // its pods come and go with the control-plane nodes
	}
	if Uncountable(budget) {
		return true
	}
	if minimum := budget.Spec.MinAvailable; minimum == nil || minimum.Type == intstr.String {
		// The controller has worked these out from the workload's scale.
		return budget.Status.ExpectedPods > 0 && budget.Status.DesiredHealthy >= budget.Status.ExpectedPods
	}
	return budget.Spec.MinAvailable.IntVal >= Replicas(t, budget, at)
}

// Uncountable says whether a PDB's controller cannot tell how many pods there should be, and so allows no eviction.
// It needs their owners' scale for all but a whole number in minAvailable, and bare pods and some custom owners have none.
func Uncountable(budget *policyv1.PodDisruptionBudget) bool {
	if minimum := budget.Spec.MinAvailable; minimum != nil && minimum.Type == intstr.Int {
		return false
	}
	allowed := meta.FindStatusCondition(budget.Status.Conditions, policyv1.DisruptionAllowedCondition)
	if allowed == nil {
		return false
	}
	return allowed.Reason == policyv1.SyncFailedReason || (budget.Status.ExpectedPods == 0 && budget.Status.CurrentHealthy > 0)
}

// Replicas is how many pods a PDB should cover. Its own count misses a pod
// that has not been replaced yet, so the workloads are asked, or else its past.
func Replicas(t *timeline.Timeline, budget *policyv1.PodDisruptionBudget, at time.Time) int32 {
	var replicas int32
	counted := map[string]bool{}
	for _, pod := range t.PodsOf(budget, at) {
		key := timeline.WorkloadOf(pod)
		if timeline.PodFinished(pod) || counted[key] {
			continue
		}
		workload := t.Workloads.Series(pod.Namespace, key).At(at)
		if workload == nil {
			for _, change := range t.Budgets.Series(budget.Namespace, budget.Name).Changes {
				if !change.Time.After(at) {
					replicas = max(replicas, change.Object.Status.ExpectedPods)
				}
			}
			return replicas
		}
		counted[key] = true
		replicas += workload.Wanted
		// During a rollout, the pods that are left out may be replaced by ones that are not.
		if workload.RolledOut() {
			replicas -= leftOut(t, budget, key, at)
		}
	}
	return replicas
}

// leftOut counts a workload's pods that a PDB does not select, such as the replicas beside a database's primary.
func leftOut(t *timeline.Timeline, budget *policyv1.PodDisruptionBudget, workload string, at time.Time) (count int32) {
	for _, pod := range t.PodsOfWorkload(budget.Namespace, workload, at) {
		if timeline.PodReady(pod) && pod.DeletionTimestamp == nil && !timeline.Selects(budget, pod) {
			count++
		}
	}
	return count
}
