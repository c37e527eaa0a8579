// Package measure gathers what every monitor finds of one upgrade. It judges nothing.
package measure

import (
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/outcomes"
)

// Upgrade is every measurement of one hop.
type Upgrade struct {
	timeline.Hop
	// Index is its place among the hops of its recording.
	Index int
	// None is set for the one Upgrade that stands for a recording with no hop.
	None bool
	// Plan is set for an upgrade that has not begun. Of the rest, only Plain, Troubles and Alerts are then measured.
	Plan *Plan

	Timeline *timeline.Timeline
	Config   config.Config
	// Limits are the budgets that depend on the cluster.
	Limits config.Limits

	Kubernetes

	Acknowledgement   acknowledgement.Measurement
	Operators         []operators.Operator
	Backends          []availability.Backend
	Nodes             []drain.Node
	Pools             []drain.Pool
	Canaries          canaries.Measurement
	Workloads         Workloads
	Restarts, Repeats []noise.Repetition
	Loops             []noise.Loop
	Alerts            []noise.Alert
	// AlertsUnknown are the times in which Watchdog was not seen to fire.
	AlertsUnknown []timeline.Span
	// Faults are those that fired in this hop and, for the last, those that never did.
	Faults []fault.Measured
	// Command is set for the last hop of a run that has an upgrade command, and ExpectVersion if that run names one.
	Command       bool
	ExpectVersion string

	// Finished is when ClusterVersion and every unpaused pool were done, or zero.
	Finished time.Time
	// Settling runs from Finished until every operator was at rest. On a plain cluster it runs from the
	// command's exit, whether or not that was a success.
	Settling timeline.Span
	// Quiet runs from the last step forward to the end of the hop.
	Quiet timeline.Span
	// Silent is set when the hop is unfinished and has been quiet for the stall
	// timeout, and Stalled when we could also see that it was.
	Silent, Stalled bool

	// Broken says, for each monitor that panicked, what it said.
	Broken map[string]string

	// allFaults include those of other hops, whose effects may reach into this one.
	allFaults     []fault.Measured
	masterUpdates []timeline.Span
}

// Over says whether there is nothing more to wait for.
func (u *Upgrade) Over() bool {
	if u.Commanded {
		return u.commandExited() && (!u.Settling.Open || u.outOfTime())
	}
	outOfTime := u.ChargedSettling() >= u.Config.Budgets.Settle.Duration
	return !u.Finished.IsZero() && (!u.Settling.Open || outOfTime)
}

// ChargedSettling is the time spent settling that no fault explains.
func (u *Upgrade) ChargedSettling() time.Duration { return u.charged(Unfinished(u.Settling)) }

// Unfinished is the symptom of an upgrade that is not done during a span.
func Unfinished(span timeline.Span) symptom.Symptom {
	return symptom.UpgradeUnfinished.Of(ref.Version()).During(span)
}

// Unaccepted is the symptom of the wait for the request's acceptance.
func (u *Upgrade) Unaccepted() symptom.Symptom {
	return symptom.RequestUnaccepted.Of(ref.Version()).During(u.Acknowledgement.Wait)
}

// Abandoned says whether there is no point in waiting longer for the request to be accepted.
func (u *Upgrade) Abandoned() bool {
	outOfTime := u.charged(u.Unaccepted()) >= u.Config.Budgets.Acknowledgement.Fail.Duration
	return u.Accepted.IsZero() && (!u.Acknowledgement.Wait.Open || outOfTime)
}

// Applied runs from acceptance to completion.
func (u *Upgrade) Applied() timeline.Span {
	if u.Completed.IsZero() {
		return timeline.Span{From: u.Accepted, To: u.Window.To, Open: u.Window.Open}
	}
	return timeline.Span{From: u.Accepted, To: u.Completed}
}

// Operator finds one's part in the hop. It is empty for one that has none.
func (u *Upgrade) Operator(name string) operators.Operator {
	for _, operator := range u.Operators {
		if operator.Name == name {
			return operator
		}
	}
	return operators.Operator{}
}

// Custom measures one of the user's own checks.
func (u *Upgrade) Custom(c config.Check) outcomes.Measurement {
	return outcomes.Measure(u.Timeline, c, u.Window)
}
