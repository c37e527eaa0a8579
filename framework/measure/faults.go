package measure

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// Excuse is the part of a span that injected faults explain.
type Excuse struct {
	Spans []timeline.Span
	// Faults are as --fault takes them.
	Faults []string
}

// Length counts an overlap once.
func (e Excuse) Length() time.Duration { return timeline.Total(e.Spans) }

func (e *Excuse) add(f fault.Measured, span, window timeline.Span) {
	part, overlaps := span.Clip(window)
	if !overlaps || part.Length() == 0 {
		return
	}
	e.Spans = append(e.Spans, part)
	if !slices.Contains(e.Faults, f.Spec) {
		e.Faults = append(e.Faults, f.Spec)
	}
}

// Delay is the part of a wait in which a fault was in force or being recovered from, within its allowance.
func (u *Upgrade) Delay(wait symptom.Symptom) (e Excuse) {
	for _, f := range u.allFaults {
		if !f.Effect.Explains(wait) {
			continue
		}
		for _, impact := range f.Impacts {
			end := impact.Recovery.To
			if f.Effect.Wide {
				end = end.Add(u.Config.Budgets.Allowances.Reconnect.Duration) // controllers come back after their nodes and API
			}
			e.add(f, wait.Span, timeline.Span{From: impact.Hit.From, To: timeline.Earliest(end, impact.Deadline())})
		}
	}
	return e
}

// charged is the length of a wait, less its Delay.
func (u *Upgrade) charged(wait symptom.Symptom) time.Duration {
	return wait.Length() - u.Delay(wait).Length()
}

// Excused is the part of some episodes of a symptom that faults explain. Each
// must have begun with a fault, and is the fault's until the allowance ends.
func (u *Upgrade) Excused(s symptom.Symptom, episodes ...timeline.Span) (e Excuse) {
	for _, f := range u.allFaults {
		if !f.Effect.Explains(s) {
			continue
		}
		for _, impact := range f.Impacts {
			onset, window := u.reach(f.Effect, impact, s)
			for _, episode := range episodes {
				if onset.Contains(episode.From) {
					e.add(f, episode, window)
				}
			}
		}
	}
	return e
}

// orderLatency is how long after the runner's order a node may act on it.
const orderLatency = 2 * time.Second

// reach is when an episode may begin to be a fault's doing, and the window in which it then is.
func (u *Upgrade) reach(effect fault.Effect, impact recovery.Impact, s symptom.Symptom) (onset, window timeline.Span) {
	reconnect := u.Config.Budgets.Allowances.Reconnect.Duration
	hit := impact.Hit
	// Conditions are reported late, but the probes see an outage as it begins, and their clock may be a little ahead.
	early := hit.From.Add(-time.Second)
	switch {
	case s.Kind != symptom.Outage:
		return timeline.Span{From: hit.From, To: impact.Recovery.To.Add(reconnect)}, timeline.Span{From: hit.From, To: impact.Deadline()}
	case s.Subject.Name != recording.KubeAPI:
		// What stands behind kube-api, or on a node, comes back after it does.
		return timeline.Span{From: early, To: impact.Recovery.To.Add(reconnect)}, timeline.Span{From: early, To: impact.Deadline()}
	case effect.APIFailsLate:
		window = timeline.Span{From: hit.From, To: hit.To.Add(reconnect)}
		return window, window
	}
	return timeline.Span{From: early, To: hit.To.Add(orderLatency)}, timeline.Span{From: early, To: hit.To.Add(reconnect)}
}

// Unexplained lists the episodes of a symptom that faults do not explain in full.
func (u *Upgrade) Unexplained(s symptom.Symptom, episodes []timeline.Span) (left []timeline.Span) {
	for _, episode := range episodes {
		excuse := u.Excused(s, episode)
		if len(excuse.Spans) == 0 || excuse.Length() < episode.Length() {
			left = append(left, episode)
		}
	}
	return left
}

// Recovering says whether a fault's recovery is still open and still within its budget.
func (u *Upgrade) Recovering() bool {
	for _, f := range u.allFaults {
		for _, impact := range f.Impacts {
			inTime := impact.Recovery.Length() < impact.Allowance+u.Config.Budgets.Recovery.Duration
			if f.Landed && impact.Recovery.Open && inTime {
				return true
			}
		}
	}
	return false
}

// LessFaults is the length of some spans of a symptom, without the part that faults explain.
func (u *Upgrade) LessFaults(s symptom.Symptom, spans ...timeline.Span) time.Duration {
	return timeline.Total(spans) - u.Excused(s, spans...).Length()
}
