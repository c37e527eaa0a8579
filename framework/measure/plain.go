package measure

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
	t := u.Timeline
	if !u.Plain {
		return
	}
	u.Interruptions = components.Interruptions(t)
	u.Components = components.Measure(t, u.Window, u.Interruptions)
	u.Troubles = components.Troubles(t, u.Window, u.Interruptions)
	if u.commandExited() {
		u.unrest = components.Unrest(t, u.Troubles, u.Interruptions)
		u.Settling = components.Settling(t, u.unrest, u.Config.SteadyFor.Duration)
	}
}

func (u *Upgrade) commandExited() bool { return u.Commanded && u.Timeline.Command.Exited() }

// CommandFailed says whether the upgrade command of a plain cluster has exited with an error.
func (u *Upgrade) CommandFailed() bool { return u.commandExited() && u.Completed.IsZero() }

// CommandSucceeded says whether it has exited without one, and the cluster was then seen to its end.
func (u *Upgrade) CommandSucceeded() bool { return u.Concluded() && u.Timeline.Command.Succeeded() }

// settleDeadline is when the cluster has to be at rest after its upgrade command.
func (u *Upgrade) settleDeadline() time.Time {
	excused := u.Delay(Unfinished(u.Settling)).Length()
	return u.Timeline.Command.Ended.Add(u.Config.Budgets.Settle.Duration + excused)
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
	// Without probes, rest is never shown to have Lasted.
	return u.Timeline.End.Sub(deadline) >= 2*u.Config.SteadyFor.Duration
}

// Concluded says whether the upgrade command has exited, and the run has waited for as long as it will.
func (u *Upgrade) Concluded() bool {
	return u.commandExited() && (u.Over() || u.Timeline.Ended == recording.EndFinished)
}

// APIAway says whether the recording ends in an outage of the API, so that the cluster's last state is not known.
func (u *Upgrade) APIAway() bool {
	return len(u.Interruptions) > 0 && u.Interruptions[len(u.Interruptions)-1].Open
}

// Current lists the troubles that hold at the end. When time runs out, one that has only just lifted has not passed.
func (u *Upgrade) Current() (current []components.Trouble) {
	outOfTime := u.outOfTime()
	for _, trouble := range u.Troubles {
		last := trouble.Last()
		justLifted := outOfTime && !last.To.Before(u.settleDeadline()) && u.Timeline.End.Sub(last.To) < u.Config.SteadyFor.Duration
		if last.Open || justLifted {
			current = append(current, trouble)
		}
	}
	return current
}

// Lasted is how long a trouble has gone on: since the upgrade command exited, in all, or else without a break.
func (u *Upgrade) Lasted(trouble components.Trouble) time.Duration {
	if !u.commandExited() {
		return trouble.Last().Length()
	}
	since := timeline.Span{From: u.Timeline.Command.Ended, To: u.Timeline.End, Open: true}
	return timeline.Total(timeline.Within(since, trouble.Spans))
}

// Overdue says whether a trouble has had the time that it gets to pass by itself.
func (u *Upgrade) Overdue(trouble components.Trouble) bool {
	settle := u.Config.Budgets.Settle.Duration
	if !u.Commanded {
		return u.Lasted(trouble) >= settle
	}
	// One that began just before the deadline has had no time at all.
	return u.outOfTime() && u.Lasted(trouble) >= min(u.Config.SteadyFor.Duration, settle/2)
}

// Awaited words what a plain cluster has still to do before it is at rest.
func (u *Upgrade) Awaited() (waits []string) {
	if u.APIAway() {
		return []string{"the API to answer"}
	}
	formats := map[components.Kind]string{
		components.StaticPod: "static pod %s", components.AddOn: "%s", components.Unready: "node %s to be ready",
		components.Silent: "the kubelet of %s to report", components.Cordoned: "node %s to be uncordoned",
	}
	for _, trouble := range u.Troubles {
		if trouble.Last().Open && trouble.Awaited(u.Timeline) {
			waits = append(waits, fmt.Sprintf(formats[trouble.Kind], trouble.Name))
		}
	}
	if slices.ContainsFunc(versions.Unreached(u.Timeline), func(span timeline.Span) bool { return span.Open }) && !u.CommandFailed() {
		waits = append(waits, "version "+u.ExpectVersion)
	}
	return waits
}
