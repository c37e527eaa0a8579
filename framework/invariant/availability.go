package invariant

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// StayAvailable holds when a backend's outages are within budget in all.
func StayAvailable(budget config.Budget) Invariant[Backend] {
	return func(b Backend) Result {
		u := b.upgrade
		if r, ok := u.needs("availability", "recovery"); ok {
			return r
		}
		switch {
		case !u.timeline.Watched():
			return result(Skip, "the API was not probed")
		case b.Absent != "":
			return result(Skip, "%s", b.Absent)
		case b.Samples == 0:
			return result(Inconclusive, "there is no usable sample of %s over %s connections%s", b.Name, b.Connection, because(b.Unusable))
		}
		what := fmt.Sprintf("%s answered all %d samples over %s connections", b.Name, b.Samples, b.Connection)
		var outages []timeline.Span
		for _, outage := range b.Outages {
			outages = append(outages, outage.Span)
		}
		var longest timeline.Span
		if charged := u.unexplained(Outage, b.Name, outages); len(charged) > 0 {
			longest = slices.MaxFunc(charged, func(x, y timeline.Span) int { return cmp.Compare(x.Length(), y.Length()) })
		}
		excuse := u.symptoms(Outage, b.Name, outages...)
		down := b.Down - excuse.Length()
		if len(outages) > 0 {
			what = fmt.Sprintf("%s was unavailable over %s connections for %s in %s", b.Name, b.Connection, words.Duration(b.Down), words.Count(len(b.Outages), "outage")) + excuse.note()
		}
		// Time without samples can hide an outage, but never makes a seen one shorter.
		r := grade(what, down, 0, budget)
		switch {
		case u.timeline.SingleNode && r.Outcome == Fail:
			r = result(Warn, "%s; a single node has no second server", what)
		case r.Outcome != Fail && down+b.Unseen >= budget.Fail.Duration:
			r = grade(what, down, b.Unseen, budget)
			r.Message += because(b.Unusable)
		}
		r = r.about(u.violation(Outage, b.Name, longest))
		r.Took = b.Down
		return u.throughout(r)
	}
}

// FaultOutages is the part of a backend's outages that faults explain.
func (u *Upgrade) FaultOutages(backend string, outages ...timeline.Span) Excuse {
	return u.symptoms(Outage, backend, outages...)
}

func because(why string) string {
	if why == "" {
		return ""
	}
	return ": " + words.Excerpt(why)
}
