package rules

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeBudgetPeerUnready = Code{
	Name: "BudgetPeerUnready", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "a PDB protects a pod because another of its pods is unready",
}

var budgetPeerUnready = Rule{Explains: Kinds{budgetExhausted}, Gives: []Code{codeBudgetPeerUnready}, Look: findUnreadyPeers}

func findUnreadyPeers(v View, s Symptom) (findings []Finding) {
	budget := facts.Budget(v, s.Subject)
	if budget == nil {
		return nil
	}
	for _, peer := range facts.UnreadyPeers(v, budget, s.Detail) {
		findings = append(findings, Finding{Next: []Symptom{podUnready.Of(ref.Pod(peer))}, Cause: unreadyPeer(v, peer, budget)})
	}
	return findings
}

func unreadyPeer(v View, peer *corev1.Pod, budget *policyv1.PodDisruptionBudget) *Cause {
	since := facts.UnreadySince(v, peer)
	state := facts.StateOf(v, peer)
	cause := &Cause{
		Code: codeBudgetPeerUnready, Confidence: diagnose.Confirmed, Subject: ref.Pod(peer), Since: since,
		Affected: []ref.Object{ref.Budget(budget)},
		Group:    ref.Budget(budget).String(),
		Summary:  fmt.Sprintf("pod %s is unready and leaves PDB %s no room", ref.Pod(peer), budget.Name),
		Chain: []Link{v.Link(state.Command, state.Text,
			"Its peer %s on %s has been unready for %s: %s.", peer.Name, cmp.Or(peer.Spec.NodeName, "no node"), v.Age(since), state.Text)},
		Remedy: advice.Lines(
			advice.Try(state.Command, "heal this pod; leave the PDB alone, since it protects the last healthy ones"),
			facts.DeleteRemedy(v, peer, "starts it afresh, and it serves no traffic now"),
		),
		Logs: diagnose.LogsOf(peer),
	}
	if state.Failed {
		cause.Urgency = diagnose.AfterPatience
	}
	if drain.Guard(budget) {
		cause.Summary = fmt.Sprintf("the control-plane member on %s is unhealthy and leaves PDB %s no room", peer.Spec.NodeName, ref.Budget(budget))
		cause.Remedy = advice.Lines(advice.Try(v.CLI.Run("-n %s get pods --field-selector %s", peer.Namespace, "spec.nodeName="+peer.Spec.NodeName),
			"heal the member that this guard watches; never delete a guard pod or its PDB, which would risk the quorum"))
	}
	return cause
}

// uncollectedPeerUnready goes by a PDB's status alone.
var uncollectedPeerUnready = Rule{Explains: Kinds{budgetExhausted, symptom.BudgetAtZero}, Gives: []Code{codeBudgetPeerUnready}, Look: inferUnreadyPeer}

func inferUnreadyPeer(v View, s Symptom) []Finding {
	budget := facts.Budget(v, s.Subject)
	if budget == nil || v.HasAllIn(kinds.Pod, budget.Namespace) {
		return nil
	}
	status := budget.Status
	if status.CurrentHealthy >= status.ExpectedPods {
		return nil
	}
	showPods, missing := facts.UncollectedPods(v, budget)
	return diagnose.Because(&Cause{
		Code: codeBudgetPeerUnready, Confidence: diagnose.Likely, Subject: s.Subject,
		Summary: fmt.Sprintf("an unready pod leaves PDB %s no room", s.Subject),
		Chain: []Link{v.Link(v.CLI.Get(s.Subject), "disruptionsAllowed 0",
			"It has %d of %s healthy, and needs %d.", status.CurrentHealthy, words.Count(status.ExpectedPods, "pod"), status.DesiredHealthy)},
		Missing: missing,
		Remedy:  advice.Lines(advice.Try(showPods, "heal the unready pod; leave the PDB alone, since it protects the last healthy ones")),
	})
}
