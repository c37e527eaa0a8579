package diagnose

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// search picks the moments at which to explain a symptom. A symptom outlasts its cause, so its last moment may show only the recovery.
func (w *walk) search(v View, s symptom.Symptom) []Cause {
	v.Span = s.Span
	look := func(at time.Time) []Cause {
		v.Now = timeline.Latest(at, s.From)
		causes := w.ask(v, s)
		for i := range causes {
			causes[i].complete(v, s)
		}
		return causes
	}
	switch {
	case v.Snapshot():
		return look(v.End) // its past is not good enough to look into
	case s.Open:
		return searchOngoing(v, s, look)
	}
	return searchEnded(v, s, look)
}

func searchOngoing(v View, s symptom.Symptom, look func(time.Time) []Cause) []Cause {
	now := look(s.To)
	if deepest(now) == Explains {
		return now
	}
	// For a while after a cause has gone, the symptom is still its own.
	for _, ago := range []time.Duration{v.Patience() / 2, v.Patience()} {
		before := look(s.To.Add(-ago))
		disproved := slices.ContainsFunc(before, func(c Cause) bool { return c.Code.FromSilence })
		if deepest(before) == Explains && !disproved {
			for i := range before {
				before[i].Healed = true
			}
			return before
		}
	}
	return now
}

func searchEnded(v View, s symptom.Symptom, look func(time.Time) []Cause) []Cause {
	var best []Cause
	for _, at := range []time.Time{s.From.Add(s.Length() / 2), s.From.Add(s.Length() * 9 / 10), s.Last()} {
		causes := look(at)
		// A later look that finds the same causes knows more of how long they lasted.
		same := slices.EqualFunc(causes, best, func(a, b Cause) bool { return a.Key() == b.Key() })
		if len(best) == 0 || deepest(causes) > deepest(best) || same {
			best = causes
		}
	}
	if deepest(best) == Explains {
		return best
	}
	for _, at := range edges(v, s) {
		if causes := look(at); deepest(causes) == Explains {
			return causes
		}
	}
	return best
}

// edges are the moments to try when those within a span have shown nothing.
func edges(v View, s symptom.Symptom) []time.Time {
	moments := []time.Time{s.From}
	if s.Kind != symptom.DrainSlow {
		return moments
	}
	// The last pod to leave is the one that the drain waited for.
	if left := drain.Departures(v.Timeline, s.Subject.Name, s.Span); len(left) > 0 {
		moments = append(moments, left[len(left)-1].Add(-time.Nanosecond))
	}
	return moments
}
