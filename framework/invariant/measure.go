package invariant

import (
	"maps"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/config"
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
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// monitor is one kind of measurement. If it panics, the checks that need it are inconclusive, and the others stand.
type monitor struct {
	name    string
	measure func(*Upgrade)
}

// monitors run in order. Each is named for the kind of object that it is about, if there is one.
var monitors = []monitor{
	{"ClusterVersion", func(u *Upgrade) {
		if !u.None {
			u.Acknowledgement = acknowledgement.Measure(u.timeline, u.Hop)
		}
	}},
	{"ClusterOperator", func(u *Upgrade) {
		if u.Plain {
			return
		}
		for _, operator := range operators.Measure(u.timeline, u.Hop) {
			u.Operators = append(u.Operators, Operator{operator, u})
		}
	}},
	{"availability", measureBackends},
	{"Node", func(u *Upgrade) { u.Nodes = drain.Nodes(u.timeline, u.Applying()) }},
	{"MachineConfigPool", func(u *Upgrade) { u.Pools = drain.Pools(u.timeline, u.Hop) }},
	{"Pod", func(u *Upgrade) {
		u.Canaries, u.Restarts = canaries.Measure(u.timeline, u.Window), noise.Restarts(u.timeline, u.Window)
	}},
	{"Event", func(u *Upgrade) {
		u.Repeats = noise.Events(u.timeline, u.Window, u.config.AllowedEvents, least(u.config.Budgets.EventRepeats))
	}},
	{"alerts", func(u *Upgrade) { u.Alerts, u.unwatched = noise.Alerts(u.timeline, u.Window) }},
	{"components", measureKubernetes},
	{"settling", measureFinish},
	{"progress", measureProgress},
}

// Measure returns an Upgrade for each hop, and always at least one.
func Measure(t *timeline.Timeline, c config.Config) (upgrades []*Upgrade) {
	var faults []recovery.Fault
	var hops []timeline.Hop
	broken := map[string]string{}
	survive(broken, "recovery", func() { faults = recovery.Measure(t, c.Budgets.Allowances) })
	if survive(broken, "ClusterVersion", func() { hops = t.Hops() }); len(hops) == 0 {
		hops = []timeline.Hop{{Window: timeline.Span{From: t.Start, To: t.End, Open: true}, Estimated: t.Snapshot() && t.Plain()}}
	}
	for _, hop := range hops {
		u := &Upgrade{Hop: hop, None: hop.Requested.IsZero(), Broken: maps.Clone(broken), timeline: t, config: c, allFaults: faults}
		u.Plain = t.Plain()
		// These stand for the checks if there turns out to be nothing to judge them by.
		for _, connection := range []string{"new", "reused"} {
			u.Backends = append(u.Backends, Backend{availability.Backend{Backend: recording.Backend{Name: recording.KubeAPI, Connection: connection}}, u})
		}
		for _, m := range monitors {
			survive(u.Broken, m.name, func() { m.measure(u) })
		}
		upgrades = append(upgrades, u)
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

func survive(broken map[string]string, name string, measure func()) {
	if bug := panics.Catch(measure); bug != "" {
		broken[name] = "the " + name + " monitor " + bug
	}
}

// needs gives the result for a check, one of whose monitors is broken.
func (u *Upgrade) needs(monitors ...string) (Result, bool) {
	for _, name := range monitors {
		if bug := u.Broken[name]; bug != "" {
			return result(Inconclusive, "%s", bug), true
		}
	}
	return Result{}, false
}

func measureBackends(u *Upgrade) {
	probed := availability.Measure(u.timeline, u.Window)
	if len(probed) > 0 {
		u.Backends = nil
	}
	for _, backend := range append(probed, availability.Absent(u.timeline)...) {
		if backend.Role != recording.RoleControl {
			u.Backends = append(u.Backends, Backend{backend, u})
		}
	}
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
		u.Settling = operators.Settling(u.timeline, timeline.Span{From: u.Finished, To: u.Window.To, Open: true})
	}
}

func measureProgress(u *Upgrade) {
	all := make([]operators.Operator, len(u.Operators))
	for i, o := range u.Operators {
		all[i] = o.Operator
	}
	u.Quiet = timeline.Span{From: progress.Last(u.timeline, u.Hop, all, u.Nodes, u.Pools), To: u.Window.To, Open: true}
	for _, c := range u.Components {
		u.Quiet.From = timeline.Latest(u.Quiet.From, c.Step.From)
	}
	quiet := u.Quiet.Length() - u.Delay(Completion, "", u.Quiet).Length()
	// Until a request is accepted, the acknowledgement's budget is the one that counts.
	awaited := !u.Accepted.IsZero() || quiet >= u.config.Budgets.Acknowledgement.Fail.Duration
	u.Silent = !u.None && u.Finished.IsZero() && !u.commandFailed() && u.Window.Open && awaited && quiet >= u.config.StallTimeout.Duration
	_, unmeasured := u.needs("ClusterOperator", "Node", "MachineConfigPool", "recovery")
	u.Stalled = u.Silent && !unmeasured && !u.wentBlind()
}
