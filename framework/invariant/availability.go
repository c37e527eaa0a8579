package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// StayAvailable holds when a backend's outages are within budget in all.
func StayAvailable(budget config.Budget) Invariant[Backend] {
	return func(b Backend) Result {
		u := b.upgrade
		if r, ok := u.needs("availability", "recovery", "components"); ok {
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
		r, lost := u.judgeLoss(b)
		if !lost {
			r = u.judgeOutages(b, budget)
		}
		r.Took = b.Down
		return u.throughout(r)
	}
}

// judgeLoss fails an outage of a plain cluster's API that did not end, whatever its length.
func (u *Upgrade) judgeLoss(b Backend) (Result, bool) {
	if b.Name != recording.KubeAPI || len(b.Outages) == 0 || !u.APILost() {
		return Result{}, false
	}
	last := b.Outages[len(b.Outages)-1].Span
	// A server that has since refused our credentials does answer.
	answered := len(b.Unknown) > 0 && b.Unknown[len(b.Unknown)-1].To.After(last.To)
	if !last.Open || answered {
		return Result{}, false
	}
	r := result(Fail, "%s has been unavailable over %s connections for %s, and did not come back", b.Name, b.Connection, words.Duration(last.Length()))
	return r.about(u.violation(Outage, b.Name, last)), true
}

func (u *Upgrade) judgeOutages(b Backend, budget config.Budget) Result {
	outages := u.sortOutages(b)
	what := fmt.Sprintf("%s answered all %d samples over %s connections", b.Name, b.Samples, b.Connection)
	if len(b.Outages) > 0 {
		what = fmt.Sprintf("%s was unavailable over %s connections for %s in %s", b.Name, b.Connection, words.Duration(b.Down), words.Count(len(b.Outages), "outage"))
		what += u.symptoms(Outage, b.Name, slices.Concat(outages.charged, outages.undecided)...).note()
		what += u.replacementNote(outages.replaced)
	}
	down := u.lessFaults(b, outages.charged)
	undecided := u.lessFaults(b, outages.undecided)
	unseen := u.unseen(b)
	if len(outages.replaced) > 0 && down > 0 {
		what += ", which leaves " + words.Duration(down)
	}

	// Time without samples can hide an outage, but never makes a seen one shorter.
	r := grade(what, down, 0, budget)
	switch {
	case u.timeline.SingleNode && r.Outcome == Fail:
		r = result(Warn, "%s; a single node has no second server", what)
	case r.Outcome == Fail:
	case down+unseen >= budget.Fail.Duration:
		r = grade(what, down, unseen, budget)
		r.Message += because(b.Unusable)
	case down+unseen+undecided >= budget.Fail.Duration:
		r = result(Inconclusive, "%s; the recording ends before it could show whether the only API server was being replaced", what)
	}
	var longest timeline.Span
	if charged := u.unexplained(Outage, b.Name, outages.charged); len(charged) > 0 {
		longest = slices.MaxFunc(charged, func(x, y timeline.Span) int { return cmp.Compare(x.Length(), y.Length()) })
	}
	return r.about(u.violation(Outage, b.Name, longest))
}

// lessFaults is the length of some outages, without the part that faults explain.
func (u *Upgrade) lessFaults(b Backend, outages []timeline.Span) time.Duration {
	return timeline.Total(outages) - u.symptoms(Outage, b.Name, outages...).Length()
}

// unseen leaves out the 403s with which the only API server answers as it starts.
func (u *Upgrade) unseen(b Backend) time.Duration {
	unseen := b.Unseen
	if b.Name != recording.KubeAPI {
		return unseen
	}
	for _, span := range u.replacing(0) {
		unseen -= timeline.Total(timeline.Within(span, b.Unknown))
	}
	return max(unseen, 0)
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
