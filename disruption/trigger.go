package disruption

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Observe fires the faults whose moment has come. A moment stays come, so a slow look fires late and never misses.
func (in *Injector) Observe(t *timeline.Timeline) {
	if len(in.injections) == 0 {
		return
	}
	hops := t.Hops()
	if len(hops) == 0 {
		return
	}
	hop := hops[len(hops)-1]
	for _, s := range in.injections {
		tooEarly := s.Kind.Reverses && hop.Accepted.IsZero()
		if !s.fired.raised() && !tooEarly && due(s.Trigger, t, hop) {
			s.fire()
		}
		if w, ok := s.method.(waiter); ok && s.fired.raised() {
			w.observe(t)
		}
	}
	if !hop.Completed.IsZero() {
		in.completed.raise()
	}
}

// beforeRequest also holds for a block of a drain, which has to be in place before that drain begins.
func (s *injection) beforeRequest() bool {
	return s.Trigger.Phase == "request" || (s.Kind.HoldsDrain && s.Trigger.Phase == "drain")
}

func due(trigger fault.Trigger, t *timeline.Timeline, hop timeline.Hop) bool {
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
		return !hop.Completed.IsZero() || percentDone(operators.Measure(t, hop), trigger.Percent)
	case "drain":
		return slices.ContainsFunc(drain.Nodes(t, hop.Applying()), func(n drain.Node) bool { return len(n.Drains) > 0 })
	}
	return trigger.Phase == "accepted"
}

// percentDone is never true of 100, which only ClusterVersion's completion shows.
func percentDone(all []operators.Operator, percent int) bool {
	done, total := operators.CountDone(all)
	return percent < 100 && done > 0 && 100*done >= percent*total
}
