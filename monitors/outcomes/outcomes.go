// Package outcomes measures when a user's own check did not hold, from what the collector recorded of it.
package outcomes

import (
	"cmp"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Lapse is a time in which a check did not hold, or could not be evaluated.
type Lapse struct {
	timeline.Span
	// Outcome is the one that began it.
	Outcome recording.Outcome
}

// Measurement is that of one check.
type Measurement struct {
	config.Check
	// Recorded is false if there is no outcome of the check as the config has it now.
	Recorded       bool
	Failed, Unseen []Lapse
}

// Measure takes a window for a check that has to hold always. The others were evaluated once, whenever that was.
func Measure(t *timeline.Timeline, c config.Check, window timeline.Span) Measurement {
	m := Measurement{Check: c}
	if c.When != config.Always {
		window = timeline.Span{From: time.Time{}, To: t.End, Open: true}
	}
	digest := c.Digest()
	all := t.Outcomes[c.Name]
	for i, outcome := range all {
		if outcome.Digest != digest {
			continue
		}
		m.Recorded = true
		span := timeline.Span{From: timeline.Earliest(outcome.At, t.End), To: t.End, Open: true}
		if i+1 < len(all) {
			span = timeline.Span{From: span.From, To: timeline.Latest(span.From, all[i+1].At)}
		}
		span, inWindow := span.Clip(window)
		switch {
		case !inWindow:
		case outcome.Unknown:
			m.Unseen = append(m.Unseen, Lapse{span, outcome})
		case outcome.Fails():
			m.Failed = append(m.Failed, Lapse{span, outcome})
		}
	}
	return m
}

// Total is for how long it did not hold.
func (m Measurement) Total() (total time.Duration) {
	for _, lapse := range m.Failed {
		total += lapse.Length()
	}
	return total
}

// Longest is the lapse to explain. There must be one.
func (m Measurement) Longest() Lapse {
	return slices.MaxFunc(m.Failed, func(a, b Lapse) int { return cmp.Compare(a.Length(), b.Length()) })
}

// StillFails says whether the last lapse has not ended.
func (m Measurement) StillFails() bool { return len(m.Failed) > 0 && m.Failed[len(m.Failed)-1].Open }
