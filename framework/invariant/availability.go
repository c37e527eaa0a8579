package invariant

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
)

// StayAvailable holds when a backend's outages are within budget in all.
func StayAvailable(budget config.Budget) Invariant[Backend] {
	return func(b Backend) Result {
		u := b.upgrade
		switch {
		case u.timeline.Header == nil:
			return result(Skip, "the API was not probed")
		case b.Samples == 0:
			return result(Inconclusive, "there is no usable sample of %s over %s connections", b.Name, b.Connection)
		}
		what := fmt.Sprintf("%s answered all %d samples over %s connections", b.Name, b.Samples, b.Connection)
		var longest availability.Outage
		if len(b.Outages) > 0 {
			longest = slices.MaxFunc(b.Outages, func(x, y availability.Outage) int { return int(x.Length() - y.Length()) })
			what = fmt.Sprintf("%s was unavailable over %s connections for %s in %s", b.Name, b.Connection, words.Duration(b.Down), words.Count(len(b.Outages), "outage"))
		}
		// Time without samples can hide an outage, but never makes a seen one shorter.
		r := grade(what, b.Down, 0, budget)
		switch {
		case u.timeline.SingleNode && r.Outcome == Fail:
			r = result(Warn, "%s; a single node has no other API server", what)
		case r.Outcome != Fail && b.Down+b.Unseen >= budget.Fail.Duration:
			r = grade(what, b.Down, b.Unseen, budget)
		}
		r = r.about(u.violation(Outage, b.Name, longest.Span))
		r.Took = b.Down
		return u.throughout(r)
	}
}
