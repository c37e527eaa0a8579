package measure

import (
	"maps"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/progress"
)

// monitor is one kind of measurement. If it panics, the checks that need it are inconclusive, and the others stand.
type monitor struct {
	name    string
	measure func(*Upgrade)
}

// monitors run in order. Each is named for the kind of object that it is about, if there is one.
var monitors = []monitor{
	{kinds.ClusterVersion.Kind, measureRequest},
	{kinds.ClusterOperator.Kind, measureOperators},
	{"availability", measureBackends},
	{kinds.Node.Kind, measureNodes},
	{kinds.MachineConfigPool.Kind, func(u *Upgrade) { u.Pools = drain.Pools(u.Timeline, u.Hop) }},
	{kinds.Pod.Kind, measurePods},
	{kinds.Event.Kind, measureEvents},
	{"alerts", func(u *Upgrade) { u.Alerts, u.AlertsUnknown = noise.Alerts(u.Timeline, u.Window) }},
	{"components", measureKubernetes},
	{"availability", measureInCluster},
	{"settling", measureFinish},
	{"progress", measureProgress},
	{kinds.Deployment.Kind, measureWorkloads},
}

// Upgrades returns one for each hop of a recording, and always at least one.
func Upgrades(t *timeline.Timeline, c config.Config) (upgrades []*Upgrade) {
	var faults []fault.Measured
	var hops []timeline.Hop
	broken := map[string]string{}
	survive(broken, "recovery", func() { faults = fault.Measure(t, c.Budgets.Allowances.Durations()) })
	survive(broken, kinds.ClusterVersion.Kind, func() { hops = t.Hops() })
	if len(hops) == 0 {
		whole := timeline.Span{From: t.Start, To: t.End, Open: true}
		hops = []timeline.Hop{{Window: whole, Estimated: t.Snapshot() && t.Plain()}}
	}
	for i, hop := range hops {
		u := &Upgrade{Hop: hop, Index: i, None: hop.Requested.IsZero(), Broken: maps.Clone(broken), Timeline: t, Config: c, allFaults: faults}
		u.Plain = t.Plain()
		u.Limits = limitsOf(t, c, hop.To.Version)
		// These stand for the checks if there turns out to be nothing to judge them by.
		u.Backends = availability.Unprobed(recording.Endpoint{Name: recording.KubeAPI})
		for _, m := range monitors {
			survive(u.Broken, m.name, func() { m.measure(u) })
		}
		upgrades = append(upgrades, u)
	}
	if t.Header != nil {
		last := upgrades[len(upgrades)-1]
		last.Command = t.Header.UpgradeCommand != ""
		last.ExpectVersion = t.Header.ExpectVersion
	}
	for _, f := range faults {
		u := hopOf(f, upgrades)
		u.Faults = append(u.Faults, f)
	}
	return upgrades
}

// Latest measures a recording, and returns its last hop.
func Latest(t *timeline.Timeline, c config.Config) *Upgrade {
	upgrades := Upgrades(t, c)
	return upgrades[len(upgrades)-1]
}

// hopOf is the last for a fault that never fired, and for one that asks for a hop of its own.
func hopOf(f fault.Measured, upgrades []*Upgrade) *Upgrade {
	if !f.From.IsZero() && !f.Reverses() {
		for _, u := range upgrades {
			if !f.From.After(u.Window.To) {
				return u
			}
		}
	}
	return upgrades[len(upgrades)-1]
}

func survive(broken map[string]string, name string, measure func()) {
	if bug := panics.Catch(measure); bug != "" {
		broken[name] = "the " + name + " monitor " + bug
	}
}

// Bug is what the first broken one of some monitors said, or "".
func (u *Upgrade) Bug(monitors ...string) string {
	for _, name := range monitors {
		if bug := u.Broken[name]; bug != "" {
			return bug
		}
	}
	return ""
}

func measureRequest(u *Upgrade) {
	if !u.None {
		u.Acknowledgement = acknowledgement.Measure(u.Timeline, u.Hop)
	}
}

func measureOperators(u *Upgrade) {
	if !u.Plain {
		u.Operators = operators.Measure(u.Timeline, u.Hop)
	}
}

func measureBackends(u *Upgrade) {
	probed := availability.Measure(u.Timeline, u.Window)
	if len(probed) > 0 {
		u.Backends = nil
	}
	for _, backend := range append(probed, availability.Absent(u.Timeline)...) {
		if backend.Role != recording.RoleControl {
			u.Backends = append(u.Backends, backend)
		}
	}
}

func measureNodes(u *Upgrade) {
	u.Nodes = drain.Nodes(u.Timeline, u.Applying())
	measureMasterUpdates(u)
}

func measurePods(u *Upgrade) {
	u.Canaries = canaries.Measure(u.Timeline, u.Window)
	u.Restarts = noise.Restarts(u.Timeline, u.Window, u.Config.AllowedRestarts, u.Config.Budgets.Restarts.Least())
	u.Loops = noise.Loops(u.Timeline, u.Window)
}

func measureEvents(u *Upgrade) {
	u.Repeats = noise.Events(u.Timeline, u.Window, u.Config.AllowedEvents, u.Config.Budgets.EventRepeats.Least())
}

func measureFinish(u *Upgrade) {
	if u.Completed.IsZero() || slices.ContainsFunc(u.Pools, func(p drain.Pool) bool { return !p.Done && !p.Paused }) {
		return
	}
	u.Finished = timeline.Latest(u.Completed, u.Window.From)
	for _, pool := range u.Pools {
		if pool.Done {
			u.Finished = timeline.Latest(u.Finished, pool.Work.To)
		} else {
			u.Finished = timeline.Latest(u.Finished, pool.Work.From)
		}
	}
	if !u.Commanded {
		u.Settling = operators.Settling(u.Timeline, timeline.Span{From: u.Finished, To: u.Window.To, Open: true})
	}
}

func measureProgress(u *Upgrade) {
	lastStep := progress.Last(u.Timeline, u.Hop, u.Operators, u.Nodes, u.Pools)
	for _, c := range u.Components {
		lastStep = timeline.Latest(lastStep, c.Step.From)
	}
	u.Quiet = timeline.Span{From: lastStep, To: u.Window.To, Open: true}
	quiet := u.charged(Unfinished(u.Quiet))
	// Until a request is accepted, the acknowledgement's budget is the one that counts.
	awaited := !u.Accepted.IsZero() || quiet >= u.Config.Budgets.Acknowledgement.Fail.Duration
	underWay := !u.None && u.Window.Open && u.Finished.IsZero()
	u.Silent = underWay && !u.CommandFailed() && awaited && quiet >= u.Config.StallTimeout.Duration
	measured := u.Bug(kinds.ClusterOperator.Kind, kinds.Node.Kind, kinds.MachineConfigPool.Kind, "recovery") == ""
	u.Stalled = u.Silent && measured && !u.wentBlind()
}
