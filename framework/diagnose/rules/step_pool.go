package rules

import (
	"cmp"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var poolWaits = Rule{Explains: Kinds{symptom.PoolBehind}, Look: describePool}

func describePool(v View, s Symptom) []Finding {
	pool := facts.Pool(v, s.Subject.Name)
	if pool == nil {
		return nil
	}
	links := []Link{facts.PoolLink(v, pool)}
	heldUp := Finding{Links: links, Next: []Symptom{poolHeldUp.Of(s.Subject)}}
	if pool.Spec.Paused {
		return []Finding{heldUp, {Links: links, Next: []Symptom{poolIsPaused.Of(s.Subject)}}}
	}
	if facts.DrainingByPool(v)[pool.Name] > 0 {
		heldUp.Also = []Symptom{laterDrains.Of(ref.Version())}
	}
	return diagnose.Found(heldUp)
}

var poolIdle = Rule{Explains: Kinds{symptom.PoolBehind}, Look: describeIdlePool}

func describeIdlePool(v View, s Symptom) []Finding {
	pool := facts.Pool(v, s.Subject.Name)
	if pool == nil {
		return nil
	}
	missing := cmp.Or(facts.Uncollected(v, kinds.Node), "the controller's log: "+v.CLI.DrainLog())
	return diagnose.Found(Finding{
		Links: []Link{facts.PoolLink(v, pool)},
		Next:  []Symptom{symptom.PoolStarved.Of(s.Subject)},
		Cause: v.Unknown(s.Subject, "pool "+pool.Name+" is slow or idle, and no one node is seen to hold it up", missing),
	})
}

var poolWaitsForMembers = Rule{Explains: Kinds{poolHeldUp}, Look: findBusyMembers}

func findBusyMembers(v View, s Symptom) (findings []Finding) {
	render := drain.PoolCondition(facts.Pool(v, s.Subject.Name), mcfgv1.MachineConfigPoolRenderDegraded)
	if render.Status == corev1.ConditionTrue {
		findings = diagnose.Ask(renderFails.Of(s.Subject).With(render.Message))
	}
	for _, node := range drain.Members(v.Timeline, s.Subject.Name, v.Now) {
		_, failed := facts.FailureOf(v, node)
		if failed || drain.Updating(node) || drain.Draining(node) {
			findings = append(findings, Finding{Next: []Symptom{memberHoldsPool.Of(ref.Node(node.Name))}})
		}
	}
	return findings
}

// poolNamesUndrainedNodes is for a dump that has the drain's log, but not the nodes.
var poolNamesUndrainedNodes = Rule{Explains: Kinds{poolHeldUp}, Look: findUndrainedNodes}

func findUndrainedNodes(v View, s Symptom) (findings []Finding) {
	degraded := drain.PoolCondition(facts.Pool(v, s.Subject.Name), mcfgv1.MachineConfigPoolNodeDegraded)
	if degraded.Status != corev1.ConditionTrue || !v.Snapshot() {
		return nil
	}
	for _, node := range messages.UndrainedNodes(degraded.Message) {
		if len(facts.LoggedErrors(v, node)) > 0 {
			findings = append(findings, Finding{Next: []Symptom{drainHeldUp.Of(ref.Node(node))}})
		}
	}
	return findings
}

// memberStillBlocked looks for the blocker of a node that has just been marked as having failed to drain.
var memberStillBlocked = Rule{Explains: Kinds{memberHoldsPool}, Look: findBlockerOfMarkedNode}

func findBlockerOfMarkedNode(v View, s Symptom) []Finding {
	node := facts.Node(v, s.Subject.Name)
	failure, _ := facts.FailureOf(v, node)
	if !justFailedToDrain(v, failure) || drain.MarkOutlivesDrain(node) {
		return nil
	}
	return diagnose.Found(Finding{Next: []Symptom{drainHeldUp.Of(s.Subject)}, Ignore: []Code{codeDrainBlocked}})
}

func justFailedToDrain(v View, failure facts.Failure) bool {
	return messages.DrainFailed(failure.Reason) && !v.Snapshot() && v.Now.Sub(failure.Since) < v.Patience()
}

var memberDrains = Rule{Explains: Kinds{memberHoldsPool}, Look: findMemberDrain}

func findMemberDrain(v View, s Symptom) []Finding {
	node := facts.Node(v, s.Subject.Name)
	failure, failed := facts.FailureOf(v, node)
	since := v.Nodes.Series("", node.Name).Since(v.Now, drain.Draining)
	finding := Finding{Next: []Symptom{drainHeldUp.Of(s.Subject)}}
	switch {
	case drain.MarkOutlivesDrain(node):
		return nil
	case justFailedToDrain(v, failure):
		// The mark stays for a while after the blocker has gone.
		finding.Earlier = failure.Since
	case messages.DrainFailed(failure.Reason):
	case since.IsZero():
		return nil
	case failed:
	case v.Snapshot() && since.Equal(v.Now) && !v.Lasted(since):
		// Nothing dates this drain, so it may have only just begun.
		finding.Inferred = true
	default:
		finding.Since = since
		// A drain that is within its budget, and shows no blocker, is only at work.
		withinBudget := v.Now.Sub(since) < v.Limits().Drain.Warn.Duration
		if withinBudget && !v.Snapshot() && !v.Upgrade.Stalled {
			finding.Ignore = []Code{codeDrainBlocked}
		}
	}
	return diagnose.Found(finding)
}

var memberIsDown = Rule{Explains: Kinds{memberHoldsPool}, Look: findUpdatingMember}

func findUpdatingMember(v View, s Symptom) []Finding {
	if !drain.Updating(facts.Node(v, s.Subject.Name)) {
		return nil
	}
	return diagnose.Ask(nodeMayBeDown.Of(s.Subject))
}
