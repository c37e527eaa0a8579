package rules

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// heldByBudget tells a PDB that can never allow an eviction from one that misses a pod. A drain gets the same error from both.
var heldByBudget = Rule{Explains: Kinds{podNotEvicted, podHeld}, Look: findHoldingBudget}

func findHoldingBudget(v View, s Symptom) []Finding {
	pod, hold := facts.HoldOf(v, s.Subject)
	var next *symptom.Kind
	switch hold {
	case drain.Impossible:
		next = budgetNeverAllows
	case drain.Exhausted:
		next = budgetExhausted
	default:
		return nil
	}
	budget := ref.Budget(pod.Budgets[0])
	status := pod.Budgets[0].Status
	evidence := fmt.Sprintf("disruptionsAllowed %d, currentHealthy %d, desiredHealthy %d, expectedPods %d",
		status.DisruptionsAllowed, status.CurrentHealthy, status.DesiredHealthy, status.ExpectedPods)
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(budget), evidence, "Pod %s on %s cannot be evicted: PDB %s needs %s and has %d.",
			s.Subject, pod.Spec.NodeName, budget.Name, words.Count(status.DesiredHealthy, "healthy pod"), status.CurrentHealthy)},
		Next: []Symptom{next.Of(budget).With(pod.Name)},
	})
}

// peersWereReplaced looks earlier in the drain if the peers that were unready then have been deleted, and
// those in their place have only just been made. These are the recovery, and not the cause.
var peersWereReplaced = Rule{Explains: Kinds{budgetExhausted}, Look: findReplacedPeers}

func findReplacedPeers(v View, s Symptom) []Finding {
	budget := facts.Budget(v, s.Subject)
	held := facts.Pod(v, ref.PodNamed(s.Subject.Namespace, s.Detail))
	if v.Snapshot() || held == nil || budget == nil {
		return nil
	}
	began := v.Nodes.Series("", held.Spec.NodeName).Since(v.Now, drain.Draining)
	if began.IsZero() || !onlyFreshPeers(v, facts.UnreadyPeers(v, budget, held.Name), began) {
		return nil
	}
	halfway := began.Add(v.Now.Sub(began) / 2)
	earlier := facts.UnreadyPeers(v.At(halfway), budget, held.Name)
	stillThere := func(pod *corev1.Pod) bool { return !aliveSince(v, pod).IsZero() }
	if len(earlier) == 0 || slices.ContainsFunc(earlier, stillThere) || replacedInVain(v, budget, halfway) {
		return nil
	}
	return diagnose.Found(Finding{Next: []Symptom{s}, Earlier: halfway, Healed: true})
}

// onlyFreshPeers says whether there are some, and all are new to the drain and may only be starting.
func onlyFreshPeers(v View, peers []*corev1.Pod, drainBegan time.Time) bool {
	wholeDrain := v
	wholeDrain.Span = timeline.Span{From: drainBegan, To: v.Now, Open: true}
	for _, peer := range peers {
		if wholeDrain.Lasted(aliveSince(v, peer)) || facts.StateOf(v, peer).Failed {
			return false
		}
	}
	return len(peers) > 0
}

// aliveSince is zero for a pod that has gone, or is going.
func aliveSince(v View, pod *corev1.Pod) time.Time {
	return v.Pods.Series(pod.Namespace, pod.Name).Since(v.Now, func(p *corev1.Pod) bool { return p.UID == pod.UID && p.DeletionTimestamp == nil })
}

// replacedInVain says whether a pod of a PDB was made after a time, and was deleted without ever being ready.
func replacedInVain(v View, budget *policyv1.PodDisruptionBudget, after time.Time) bool {
	for _, series := range v.MaybeCovered(budget) {
		for _, change := range series.Changes {
			if !change.Deleted || !change.Time.After(after) || change.Time.After(v.Now) {
				continue
			}
			last := change.Time.Add(-time.Nanosecond)
			pod := series.At(last)
			if pod == nil || !timeline.Selects(budget, pod) {
				continue
			}
			life := timeline.Span{From: series.Since(last, func(p *corev1.Pod) bool { return p.UID == pod.UID }), To: last}
			if life.From.After(after) && series.First(life, timeline.PodReady).IsZero() {
				return true
			}
		}
	}
	return false
}
