package invariant

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/progress"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// Upgrade is every measurement of one hop.
type Upgrade struct {
	timeline.Hop
	// None is set for the one Upgrade that stands for a recording with no hop.
	None bool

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
	// Settling runs from Finished until every operator was at rest.
	Settling timeline.Span
	// Quiet runs from the last step forward to the end of the hop.
	Quiet timeline.Span
	// Silent is set when the hop is unfinished and has been quiet for the stall
	// timeout, and Stalled when we could also see that it was.
	Silent, Stalled bool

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

// Measure returns an Upgrade for each hop, and always at least one.
func Measure(t *timeline.Timeline, c config.Config) []*Upgrade {
	var upgrades []*Upgrade
	faults := recovery.Measure(t, c.Budgets.Allowances)
	for _, hop := range t.Hops() {
		upgrades = append(upgrades, measure(t, c, hop, faults))
	}
	if len(upgrades) == 0 {
		upgrades = append(upgrades, measure(t, c, timeline.Hop{Window: timeline.Span{From: t.Start, To: t.End, Open: true}}, faults))
	}
	if last := upgrades[len(upgrades)-1]; t.Header != nil {
		last.Command, last.ExpectVersion = t.Header.UpgradeCommand != "", t.Header.ExpectVersion
	}
	for _, f := range faults {
		u := upgrades[len(upgrades)-1]
		// A rollback belongs to the hop that it asks for.
		if i := slices.IndexFunc(upgrades, func(u *Upgrade) bool { return !f.From.After(u.Window.To) }); i >= 0 && !f.From.IsZero() && f.Kind != config.Rollback {
			u = upgrades[i]
		}
		u.Faults = append(u.Faults, Fault{f, u})
	}
	return upgrades
}

func measure(t *timeline.Timeline, c config.Config, hop timeline.Hop, faults []recovery.Fault) *Upgrade {
	u := &Upgrade{Hop: hop, None: hop.Requested.IsZero(), timeline: t, config: c, allFaults: faults}
	if !u.None {
		u.Acknowledgement = acknowledgement.Measure(t, hop)
	}
	all := operators.Measure(t, hop)
	for _, operator := range all {
		u.Operators = append(u.Operators, Operator{operator, u})
	}
	backends := availability.Measure(t, hop.Window)
	if len(backends) == 0 {
		for _, connection := range []string{"new", "reused"} {
			backends = append(backends, availability.Backend{Backend: recording.Backend{Name: recording.KubeAPI, Connection: connection}})
		}
	}
	for _, backend := range append(backends, availability.Absent(t)...) {
		if backend.Role != recording.RoleControl {
			u.Backends = append(u.Backends, Backend{backend, u})
		}
	}
	u.Canaries = canaries.Measure(t, hop.Window)
	u.Restarts, u.Repeats = noise.Restarts(t, hop.Window), noise.Events(t, hop.Window, c.AllowedEvents, least(c.Budgets.EventRepeats))
	u.Alerts, u.unwatched = noise.Alerts(t, hop.Window)
	u.Nodes, u.Pools = drain.Nodes(t, hop.Applying()), drain.Pools(t, hop)

	if !hop.Completed.IsZero() && !slices.ContainsFunc(u.Pools, func(p drain.Pool) bool { return !p.Done && !p.Paused }) {
		u.Finished = timeline.Latest(hop.Completed, hop.Window.From)
		for _, pool := range u.Pools {
			if pool.Done {
				u.Finished = timeline.Latest(u.Finished, pool.Work.To)
			} else {
				u.Finished = timeline.Latest(u.Finished, pool.Work.From)
			}
		}
		u.Settling = operators.Settling(t, timeline.Span{From: u.Finished, To: hop.Window.To, Open: true})
		if hop.Commanded {
			u.Settling = versions.Settling(t)
		}
	}
	u.Quiet = timeline.Span{From: progress.Last(t, hop, all, u.Nodes, u.Pools), To: hop.Window.To, Open: true}
	quiet := u.Quiet.Length() - u.Delay(Completion, "", u.Quiet).Length()
	// Until a request is accepted, the acknowledgement's budget is the one that counts.
	awaited := !hop.Accepted.IsZero() || quiet >= c.Budgets.Acknowledgement.Fail.Duration
	u.Silent = !u.None && u.Finished.IsZero() && !u.commandFailed() && hop.Window.Open && awaited && quiet >= c.StallTimeout.Duration
	u.Stalled = u.Silent && !u.wentBlind()
	return u
}

// Over says whether there is nothing more to wait for.
func (u *Upgrade) Over() bool {
	return u.commandFailed() || (!u.Finished.IsZero() && (!u.Settling.Open || u.settling() >= u.config.Budgets.Settle.Duration))
}

func (u *Upgrade) commandFailed() bool {
	return u.Commanded && u.timeline.Command.Exited() && u.Completed.IsZero()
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

// Results runs every invariant. Ginkgo cannot run again and again in a live
// run, so that takes its results from here.
func (u *Upgrade) Results() []Result {
	b := u.config.Budgets
	results := []Result{BeAcknowledgedWithin(b.Acknowledgement)(u), Complete()(u), CompleteWithin(b.Completion)(u)}
	for _, operator := range u.Operators {
		results = append(results, FinishWithin(b.ForOperator(operator.Name))(operator), StayHealthy(b.Unhealthy, u.config.Exceptions)(operator))
	}
	results = append(results, SettleWithin(b.Settle)(u))
	for _, backend := range u.Backends {
		results = append(results, StayAvailable(b.ForBackend(backend.Name))(backend))
	}
	results = append(results, DrainWithin(b.Drain)(u), UpdatePoolsWithin(b.PoolRound)(u), KeepNodesReady()(u),
		RestartLessThan(b.Restarts)(u), RepeatEventsLessThan(b.EventRepeats)(u), FireOnly(u.config.Alerts)(u))
	if u.Canaries.Made != nil {
		results = append(results, KeepCanaryBudget()(u))
		for _, kind := range CanaryKinds() {
			results = append(results, KeepCanary(kind)(u))
		}
	}
	if u.Command {
		results = append(results, HaveCommandSucceed()(u))
	}
	if u.ExpectVersion != "" {
		results = append(results, ReachVersion()(u))
	}
	for _, fault := range u.Faults {
		results = append(results, RecoverWithin(b.Recovery)(fault))
	}
	return results
}

func (u *Upgrade) violation(topic Topic, name string, span timeline.Span) Violation {
	return Violation{Topic: topic, Name: name, Span: span, Hop: u.Hop}
}
