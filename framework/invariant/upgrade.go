package invariant

import (
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// Upgrade is every measurement of one hop.
type Upgrade struct {
	timeline.Hop
	// None is set for the one Upgrade that stands for a recording with no hop.
	None bool

	Kubernetes

	Acknowledgement   acknowledgement.Measurement
	Operators         []Operator
	Backends          []Backend
	Nodes             []drain.Node
	Pools             []drain.Pool
	Faults            []Fault
	Canaries          canaries.Measurement
	Restarts, Repeats []noise.Repetition
	Alerts            []noise.Alert
	// Command is set for the last hop of a run that has an upgrade command, and ExpectVersion if that run names one.
	Command       bool
	ExpectVersion string
	// unwatched are the times in which alerts are not known.
	unwatched []timeline.Span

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

	timeline *timeline.Timeline
	config   config.Config
	// allFaults include those of other hops, whose effects may reach into this one.
	allFaults []recovery.Fault
}

// Operator is one operator's part in an Upgrade.
type Operator struct {
	operators.Operator
	upgrade *Upgrade
}

// Backend is one backend's availability in an Upgrade.
type Backend struct {
	availability.Backend
	upgrade *Upgrade
}

// Over says whether there is nothing more to wait for.
func (u *Upgrade) Over() bool {
	if u.Commanded {
		return u.commandExited() && (!u.Settling.Open || u.outOfTime())
	}
	return !u.Finished.IsZero() && (!u.Settling.Open || u.settling() >= u.config.Budgets.Settle.Duration)
}

func (u *Upgrade) commandFailed() bool {
	return u.commandExited() && u.Completed.IsZero()
}

// settling is the time spent settling that no fault explains.
func (u *Upgrade) settling() time.Duration {
	return u.Settling.Length() - u.Delay(Completion, "", u.Settling).Length()
}

// Abandoned says whether there is no point in waiting longer for the request to be accepted.
func (u *Upgrade) Abandoned() bool {
	wait := u.Acknowledgement.Wait
	return u.Accepted.IsZero() && (!wait.Open || wait.Length()-u.Delay(Request, "", wait).Length() >= u.config.Budgets.Acknowledgement.Fail.Duration)
}

func (u *Upgrade) violation(topic Topic, name string, span timeline.Span) Violation {
	return Violation{Topic: topic, Name: name, Span: span, Hop: u.Hop}
}

// Results runs every invariant. Ginkgo cannot run again and again in a live
// run, so that takes its results from here.
func (u *Upgrade) Results() []Result {
	b := u.config.Budgets
	results := []Result{BeAcknowledgedWithin(b.Acknowledgement).Judge(u), Complete().Judge(u), CompleteWithin(b.Completion).Judge(u)}
	for _, operator := range u.Operators {
		results = append(results, FinishWithin(b.ForOperator(operator.Name)).Judge(operator), StayHealthy(b.Unhealthy, u.config.Exceptions).Judge(operator))
	}
	results = append(results, SettleWithin(b.Settle).Judge(u))
	for _, backend := range u.Backends {
		results = append(results, StayAvailable(b.ForBackend(backend.Name)).Judge(backend))
	}
	results = append(results, DrainWithin(b.Drain).Judge(u), UpdatePoolsWithin(b.PoolRound).Judge(u), KeepNodesReady().Judge(u),
		RestartLessThan(b.Restarts).Judge(u), RepeatEventsLessThan(b.EventRepeats).Judge(u), FireOnly(u.config.Alerts).Judge(u))
	if u.Canaries.Made != nil {
		results = append(results, KeepCanaryBudget().Judge(u))
		for _, kind := range CanaryKinds() {
			results = append(results, KeepCanary(kind).Judge(u))
		}
	}
	if u.Plain {
		results = append(results, LeaveNodesUsable().Judge(u), LeaveControlPlaneHealthy().Judge(u), StayWithinSkew().Judge(u), ChangeAVersion().Judge(u))
	}
	if u.Command {
		results = append(results, HaveCommandSucceed().Judge(u))
	}
	if u.ExpectVersion != "" {
		results = append(results, ReachVersion().Judge(u))
	}
	for _, fault := range u.Faults {
		results = append(results, RecoverWithin(b.Recovery).Judge(fault))
	}
	return results
}
