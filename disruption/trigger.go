package disruption

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Observe fires the faults whose moment has come. A moment stays come, so a slow look fires late and never misses.
func (in *Injector) Observe(t *timeline.Timeline) {
	if len(in.shots) == 0 {
		return
	}
	hops := t.Hops()
	if len(hops) == 0 {
		return
	}
	hop := hops[len(hops)-1]
	for _, s := range in.shots {
		if !s.fired.raised() && due(s.Trigger, t, hop) && (s.Kind != config.Rollback || !hop.Accepted.IsZero()) {
			s.fire()
		}
		if node := t.Nodes.Series("", s.heldNode).At(t.End); s.fired.raised() && node != nil && drain.Draining(node) {
			s.draining.raise()
		}
	}
	if !hop.Completed.IsZero() {
		in.completed.raise()
	}
}

// beforeRequest also holds for a block of a drain, which has to be in place before that drain begins.
func (s *shot) beforeRequest() bool {
	return s.Trigger.Phase == "request" || (s.Kind == config.BlockDrain && s.Trigger.Phase == "drain")
}

func (s *shot) awaitsDrain() bool { return s.heldNode != "" && !s.draining.raised() }

func due(trigger config.Trigger, t *timeline.Timeline, hop timeline.Hop) bool {
	if trigger.Phase == "after" {
		return t.End.Sub(t.Hops()[0].Requested) >= trigger.After
	}
	if hop.Accepted.IsZero() {
		return false
	}
	switch trigger.Phase {
	case "operator":
		return slices.ContainsFunc(operators.Measure(t, hop), func(o operators.Operator) bool { return o.Name == trigger.Operator && o.Started() })
	case "percent":
		all := slices.DeleteFunc(operators.Measure(t, hop), func(o operators.Operator) bool { return o.Foreign })
		done := slices.DeleteFunc(slices.Clone(all), func(o operators.Operator) bool { return !o.Done })
		return !hop.Completed.IsZero() || (trigger.Percent < 100 && len(done) > 0 && 100*len(done) >= trigger.Percent*len(all))
	case "drain":
		return slices.ContainsFunc(drain.Nodes(t, hop.Applying()), func(n drain.Node) bool { return len(n.Drains) > 0 })
	}
	return trigger.Phase == "accepted"
}
