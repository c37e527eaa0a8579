package invariant

import (
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// Kubernetes is what is measured of a plain cluster, which has no operators to report on it.
type Kubernetes struct {
	// Plain is set for such a cluster. The rest is empty for any other.
	Plain         bool
	Components    []components.Component
	Interruptions []components.Interruption
	Troubles      []components.Trouble
	// unrest is the times since the upgrade command exited in which there was something to wait for.
	unrest []timeline.Span
}

func measureKubernetes(u *Upgrade) {
	t := u.timeline
	if !u.Plain {
		return
	}
	u.Interruptions = components.Interruptions(t)
	u.Components = components.Measure(t, u.Window, u.Interruptions)
	u.Troubles = components.Troubles(t, u.Window, u.Interruptions)
	if u.commandExited() {
		u.unrest = components.Unrest(t, u.Troubles, u.Interruptions)
		u.Settling = components.Settling(t, u.unrest, u.config.SteadyFor.Duration)
	}
}

func (u *Upgrade) commandExited() bool { return u.Commanded && u.timeline.Command.Exited() }

// settleDeadline is when the cluster has to be at rest after its upgrade command.
func (u *Upgrade) settleDeadline() time.Time {
	excused := u.Delay(Completion, "", u.Settling).Length()
	return u.timeline.Command.Ended.Add(u.config.Budgets.Settle.Duration + excused)
}

// outOfTime says whether a plain cluster has failed to settle. One that is at rest at the deadline may go on to prove steady.
func (u *Upgrade) outOfTime() bool {
	if !u.commandExited() || !u.Settling.Open {
		return false
	}
	deadline := u.settleDeadline()
	if len(u.unrest) > 0 && !u.unrest[len(u.unrest)-1].To.Before(deadline) {
		return true
	}
	// Without probes, rest is never shown to have lasted.
	return u.timeline.End.Sub(deadline) >= 2*u.config.SteadyFor.Duration
}

// concluded says whether the upgrade command has exited, and the run has waited for as long as it will.
func (u *Upgrade) concluded() bool {
	return u.commandExited() && (u.Over() || u.timeline.Ended == recording.EndFinished)
}

// apiAway says whether the recording ends in an outage of the API, so that the cluster's last state is not known.
func (u *Upgrade) apiAway() bool {
	return len(u.Interruptions) > 0 && u.Interruptions[len(u.Interruptions)-1].Open
}

// Current lists the troubles that hold at the end. When time runs out, one that has only just lifted has not passed.
func (u *Upgrade) Current() []components.Trouble {
	outOfTime := u.outOfTime()
	return slices.DeleteFunc(slices.Clone(u.Troubles), func(trouble components.Trouble) bool {
		last := trouble.Last()
		if last.Open {
			return false
		}
		justLifted := outOfTime && !last.To.Before(u.settleDeadline()) && u.timeline.End.Sub(last.To) < u.config.SteadyFor.Duration
		return !justLifted
	})
}

// lasted is how long a trouble has gone on: since the upgrade command exited, in all, or else without a break.
func (u *Upgrade) lasted(trouble components.Trouble) time.Duration {
	if !u.commandExited() {
		return trouble.Last().Length()
	}
	since := timeline.Span{From: u.timeline.Command.Ended, To: u.timeline.End, Open: true}
	return timeline.Total(timeline.Within(since, trouble.Spans))
}

// overdue says whether a trouble has had the time that it gets to pass by itself.
func (u *Upgrade) overdue(trouble components.Trouble) bool {
	settle := u.config.Budgets.Settle.Duration
	if !u.Commanded {
		return u.lasted(trouble) >= settle
	}
	// One that began just before the deadline has had no time at all.
	return u.outOfTime() && u.lasted(trouble) >= min(u.config.SteadyFor.Duration, settle/2)
}

// troubleViolation is open also for a trouble that has only just lifted.
func (u *Upgrade) troubleViolation(topic Topic, trouble components.Trouble) Violation {
	last := trouble.Last()
	return u.violation(topic, trouble.Name, timeline.Span{From: last.From, To: last.Last(), Open: true})
}

// awaitsEnd gives the result for a check of how a cluster is left, while there is no such state to judge.
func (u *Upgrade) awaitsEnd(kind string) (Result, bool) {
	t := u.timeline
	if r, ok := u.needs("components"); ok {
		return r, true
	}
	blind := slices.ContainsFunc(t.Gaps(kind, u.Window), func(gap timeline.Span) bool { return gap.Open })
	switch {
	case u.Commanded && t.Ended == "" && !u.concluded():
		return result(Inconclusive, "how the upgrade leaves the cluster is not known, since %s", u.cutShort()), true
	case u.apiAway():
		return result(Inconclusive, "how the upgrade leaves the cluster is not known, since the API does not answer"), true
	case blind:
		return result(Inconclusive, "%ss could not be watched to the end", kind), true
	}
	return Result{}, false
}

// underWay gives the result for a trouble that may yet pass by itself.
func (u *Upgrade) underWay(what string) Result {
	if !u.Commanded {
		return result(Skip, "%s, and may only be starting", what)
	}
	if u.Stalled || u.timeline.Command.Stopped == recording.EndTimeout {
		return result(Skip, "%s, and the upgrade command had not finished", what)
	}
	return result(Inconclusive, "%s when the recording ended", what)
}

// leftSo folds the results of a check of how a cluster is left. It is no pass while something is under way.
func (u *Upgrade) leftSo(results []Result, healthy Result) Result {
	if i := slices.IndexFunc(results, func(r Result) bool { return r.Outcome == Skip }); i >= 0 {
		healthy = results[i]
	}
	if u.Commanded && !u.concluded() && healthy.Outcome == Pass && u.cutShort() == "" {
		healthy = result(Skip, "the run ended before the upgrade did")
	}
	return u.throughout(worst(results, healthy))
}

// LeftBroken says whether a plain cluster fails a check of the state in which an upgrade has to leave it.
func (u *Upgrade) LeftBroken() bool {
	results := []Result{LeaveNodesUsable().Judge(u), LeaveControlPlaneHealthy().Judge(u), StayWithinSkew().Judge(u), DrainWithin(u.config.Budgets.Drain).Judge(u)}
	if u.ExpectVersion != "" {
		results = append(results, ReachVersion().Judge(u))
	}
	failsNow := slices.ContainsFunc(results, func(r Result) bool {
		return r.Outcome == Fail && slices.ContainsFunc(r.Violations, func(v Violation) bool { return v.Open })
	})
	return failsNow || u.APILost()
}

// Awaited words what a plain cluster has still to do before it is at rest.
func (u *Upgrade) Awaited() (waits []string) {
	if u.apiAway() {
		return []string{"the API to answer"}
	}
	formats := map[components.Kind]string{
		components.StaticPod: "static pod %s", components.AddOn: "%s", components.Unready: "node %s to be ready",
		components.Silent: "the kubelet of %s to report", components.Cordoned: "node %s to be uncordoned",
	}
	for _, trouble := range u.Troubles {
		if trouble.Last().Open && trouble.Awaited(u.timeline) {
			waits = append(waits, fmt.Sprintf(formats[trouble.Kind], trouble.Name))
		}
	}
	if slices.ContainsFunc(versions.Unreached(u.timeline), func(span timeline.Span) bool { return span.Open }) && !u.commandFailed() {
		waits = append(waits, "version "+u.ExpectVersion)
	}
	return waits
}

// Concluded says whether the upgrade command has succeeded, and the cluster was then seen to its end.
func (u *Upgrade) Concluded() bool { return u.concluded() && u.timeline.Command.Succeeded() }
