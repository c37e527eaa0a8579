package rules

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// These two are drains that nothing blocks any more, although the cluster still says so.

// longestRetryPause is the controller's, once a drain is ten minutes old.
const longestRetryPause = 5 * time.Minute

var drainAwaitsRetry = Rule{Explains: Kinds{drainUnexplained}, Gives: []Code{codeDrainBlocked}, Look: findPendingRetry}

func findPendingRetry(v View, s Symptom) []Finding {
	node := s.Subject.Name
	attempt, failed := facts.FailedDrainAttempt(v, node)
	if !failed || v.Now.Sub(attempt.Ended) > longestRetryPause || !noneIsHeld(v, node, attempt) {
		return nil
	}
	return diagnose.Because(&Cause{
		Code: codeDrainBlocked, Confidence: diagnose.Likely, Subject: s.Subject,
		Summary: "no PDB holds the drain of " + node + " now, and it waits for the controller's next attempt",
		Chain: []Link{v.Link(attempt.Command, words.Excerpt(attempt.Error),
			"Its last attempt ended %s ago. The controller pauses for up to %s between attempts.", v.Age(attempt.Ended), words.Duration(longestRetryPause))},
		Missing: "whether that attempt succeeds: " + v.CLI.DrainLog(),
		Remedy:  "wait; the controller tries again by " + words.Clock(attempt.Ended.Add(longestRetryPause)),
	})
}

// noneIsHeld needs to see each pod that the attempt failed on, and that its PDB lets it go.
func noneIsHeld(v View, node string, attempt facts.DrainAttempt) bool {
	for _, e := range messages.PendingEvictions(attempt.Error) {
		if e.Evicted || !facts.SawPodsOf(v, e.Namespace) || !v.Has(kinds.PodDisruptionBudget) {
			return false
		}
	}
	return !slices.ContainsFunc(drain.Remaining(v.Timeline, node, v.Now), func(pod drain.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.Hold(v.Timeline, v.Now) != drain.NotHeld
	})
}

// drainHasEnded explains a Degraded mark, which stays on a node until it has rebooted.
var drainHasEnded = Rule{Explains: Kinds{memberHoldsPool}, Gives: []Code{codeDrainBlocked}, Look: findStaleMark}

func findStaleMark(v View, s Symptom) []Finding {
	node := facts.Node(v, s.Subject.Name)
	if !drain.MarkOutlivesDrain(node) {
		return nil
	}
	finding := Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), "lastAppliedDrain has caught up with desiredDrain",
			"Node %s was marked Degraded during its drain. That drain has ended, and the mark stays until the node has rebooted.", node.Name)},
		Cause: &Cause{
			Code: codeDrainBlocked, Confidence: diagnose.Likely, Subject: s.Subject, Healed: true,
			Summary: "the drain of " + node.Name + " was blocked for a long time, and has ended",
			Missing: "what blocked it: " + v.CLI.DrainLog(),
			Remedy:  "wait; the mark goes when the node has been updated",
		},
	}
	if drains := v.Nodes.Series("", node.Name).Spans(v.Now, drain.Draining); len(drains) > 0 && !v.Snapshot() {
		failure, _ := facts.FailureOf(v, node)
		finding.Next = []Symptom{drainHeldUp.Of(s.Subject)}
		finding.Earlier = timeline.Earliest(failure.Since, drains[len(drains)-1].Last())
		finding.Healed = true
	}
	return diagnose.Found(finding)
}
