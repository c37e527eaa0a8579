package diagnose

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// settleTime lets the watches of different kinds catch up with each other.
const settleTime = 2 * time.Second

// Established returns the causes that hold at the end of a timeline: those of
// the checks that warn or fail now, and those with evidence so hard that there
// is no need to wait for a budget to run out.
func Established(t *timeline.Timeline, c config.Config, u *invariant.Upgrade, results []invariant.Result) []Cause {
	var ongoing []invariant.Result
	for _, result := range results {
		result.Violations = slices.DeleteFunc(slices.Clone(result.Violations), func(v invariant.Violation) bool { return !v.Open })
		ongoing = append(ongoing, result)
	}
	upgrades := []*invariant.Upgrade{u}
	d := Explain(t, c, upgrades, ongoing)
	for _, wait := range waits(u) {
		s := newScene(t, c, upgrades, wait)
		for _, cause := range explain(s) {
			age := s.sight().Sub(timeline.Latest(cause.since, wait.From))
			if (cause.urgency == atOnce && age >= min(settleTime, c.Patience.Duration)) || (cause.urgency == afterPatience && age >= c.Patience.Duration) {
				d.add(cause)
			}
		}
	}
	// While a run goes on, the evidence for an unknown cause, or for what is behind restarts and events, may yet come.
	return slices.DeleteFunc(d.Causes, func(cause Cause) bool {
		shallow := cause.urgency == whenChecked && slices.Contains([]Code{Unknown, ContainerRestarting, EventRepeating}, cause.Code)
		return cause.Healed || shallow
	})
}

// waits are all that the upgrade is waiting for, whether or not that is late yet.
func waits(u *invariant.Upgrade) []invariant.Violation {
	var all []invariant.Violation
	add := func(topic invariant.Topic, name string, span timeline.Span) {
		// While a fault explains a wait, what is seen of it is our own doing.
		for _, excused := range u.Delay(topic, name, span).Spans {
			span.From = timeline.Latest(span.From, excused.To)
			span.Open = span.Open && excused.To.Before(span.To)
		}
		if span.Open {
			all = append(all, invariant.Violation{Topic: topic, Name: name, Span: span, Hop: u.Hop})
		}
	}
	for _, v := range u.FailingPods() {
		add(v.Topic, v.Name, v.Span)
	}
	if u.None || !u.Finished.IsZero() {
		return all
	}
	add(invariant.Request, "", u.Acknowledgement.Wait)
	if !u.Accepted.IsZero() && !u.Commanded {
		add(invariant.Completion, "", u.Quiet)
	}
	for _, operator := range u.Operators {
		add(invariant.OperatorWork, operator.Name, operator.Work)
	}
	for _, pool := range u.Pools {
		add(invariant.Pool, pool.Name, pool.Work)
	}
	for _, node := range u.Nodes {
		for _, span := range node.Drains {
			add(invariant.Drain, node.Name, span)
		}
	}
	return all
}
