package report

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Step is one part of a hop's critical path. The steps add up to the hop.
type Step struct {
	// Kind is acknowledgement, operator, between (no operator was at work), command, pool or settling.
	Kind    string  `json:"kind"`
	Name    string  `json:"name,omitempty"`
	Seconds float64 `json:"seconds"`
}

// handover is how long after the next operator's start we may learn that the one before has finished.
const handover = time.Second

// criticalPath goes back from the end, each time to the operator that finished last before the next began.
func criticalPath(u *measure.Upgrade) []Step {
	path := []Step{}
	if u.Estimated {
		return path
	}
	add := func(kind, name string, length time.Duration) {
		if seconds(length) > 0 {
			path = append(path, Step{kind, name, seconds(length)})
		}
	}
	add("acknowledgement", "", u.Acknowledgement.Wait.Length())
	if u.Accepted.IsZero() {
		return path
	}
	applied := timeline.Earliest(u.Completed, u.Window.To)
	first := len(path)
	if u.Commanded {
		exited := timeline.Earliest(u.Settling.From, u.Window.To)
		add("command", "", exited.Sub(u.Accepted))
		add("settling", "", u.Settling.Length())
		return path
	}
	var between time.Duration
	for cursor := applied; cursor.After(u.Accepted); {
		var last timeline.Span
		name := ""
		for _, o := range u.Operators {
			work := o.Work
			if o.Started() && work.From.Before(cursor) && !work.To.After(cursor.Add(handover)) &&
				(work.To.After(last.To) || (work.To.Equal(last.To) && work.From.Before(last.From))) {
				last = work
				name = o.Name
			}
		}
		if name == "" {
			last = timeline.Span{From: u.Accepted, To: u.Accepted}
		}
		last.From = timeline.Latest(last.From, u.Accepted)
		last.To = timeline.Earliest(last.To, cursor)
		add("operator", name, last.Length())
		between += cursor.Sub(last.To)
		cursor = last.From
	}
	slices.Reverse(path[first:])
	add("between", "", between)

	var slowest string
	finished := applied
	for _, pool := range u.Pools {
		if !pool.Paused && pool.Work.To.After(finished) {
			slowest = pool.Name
			finished = pool.Work.To
		}
	}
	add("pool", slowest, finished.Sub(applied))
	add("settling", "", u.Settling.Length())
	return path
}
