package measure

import (
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

// Plan is what is known of an upgrade before it begins.
type Plan struct {
	// Targets are the versions to upgrade to, in order, if they are known.
	Targets []string
	// AcksGates is set when the run will acknowledge the admin gates itself.
	AcksGates bool

	// Planned measures these two.
	Target   target.Measurement
	Forecast *forecast.Forecast
}

// Last is the version at which the upgrade ends, or "".
func (p *Plan) Last() string {
	if len(p.Targets) == 0 {
		return ""
	}
	return p.Targets[len(p.Targets)-1]
}

// The monitors of a plan, as Bug takes them.
const (
	TargetMonitor   = "target"
	ForecastMonitor = "forecast"
)

// Planned is the upgrade that would begin at the end of a timeline.
func Planned(t *timeline.Timeline, c config.Config, plan Plan) *Upgrade {
	u := &Upgrade{Plan: &plan, Timeline: t, Config: c, Limits: limitsOf(t, c, plan.Last()), Broken: map[string]string{}}
	u.Plain = t.Plain()
	plan.Forecast = &forecast.Forecast{}
	survive(u.Broken, TargetMonitor, func() { plan.Target = target.Measure(t, plan.Targets) })
	survive(u.Broken, ForecastMonitor, func() {
		plan.Forecast = forecast.Make(t, forecast.Options{Owners: c.AllBudgetOwners(), Patience: c.Patience.Duration, Hops: len(plan.Targets)})
	})
	survive(u.Broken, "alerts", func() { u.Alerts = noise.FiringNow(t) })
	if u.Plain {
		now := timeline.Span{From: t.End, To: t.End, Open: true}
		survive(u.Broken, "components", func() { u.Troubles = components.Troubles(t, now, nil) })
	}
	return u
}

// LacksForDrains names those of the nodes, pods and PDBs that were not all collected.
func (u *Upgrade) LacksForDrains() (resources []string) {
	for _, kind := range []*kinds.Kind{kinds.Node, kinds.Pod, kinds.PodDisruptionBudget} {
		if !u.Timeline.HasAllAround(kind) {
			resources = append(resources, kind.Resource)
		}
	}
	return resources
}
