package invariant

import (
	"slices"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// repetitions is what the checks of restarts and of events share.
type repetitions struct {
	all     []noise.Repetition
	symptom *symptom.Kind
	limit   config.Count
	// kind is that of the objects which show them.
	kind *kinds.Kind
	// describe says what happened, and whether it still does.
	describe func(noise.Repetition) (what string, goesOn bool)
	healthy  string
}

func (r repetitions) check(t *check.T, u *check.Upgrade) {
	needWatchedUpgrade(t, u, r.kind)
	needWholeHop(t, u)
	chronic := 0
	for _, repetition := range r.all {
		count := r.charged(u, repetition)
		switch {
		case count < r.limit.Least():
		case repetition.Chronic:
			chronic++
		default:
			t.Part(func(t *check.T) { r.checkOne(t, u, repetition, count) })
		}
	}
	// Counts catch up when a gap closes, so only one that never does hides anything.
	blind := slices.ContainsFunc(u.Timeline.Gaps(r.kind, u.Window), func(gap timeline.Span) bool {
		return gap.Open && gap.Length() >= u.Config.Patience.Duration
	})
	t.Assume().Expect(blind).To(BeFalse(), "%ss could not be watched to the end", r.kind.Kind)
	t.Passed("%s", r.healthy)
	if chronic > 0 {
		t.Passed("%s, but for %d that did so before the upgrade too", r.healthy, chronic)
	}
}

// charged counts the times that neither a fault nor the replacement of the only API server explains.
func (r repetitions) charged(u *check.Upgrade, repetition noise.Repetition) (count int) {
	for _, occasion := range repetition.Times {
		moment := timeline.Span{From: occasion.Time, To: occasion.Time.Add(time.Nanosecond)}
		byFault := len(u.Excused(r.symptom.Of(repetition.Subject), moment).Spans) > 0
		if !byFault && !u.AfterReplacement(occasion.Time) {
			count += occasion.Count
		}
	}
	return count
}

func (r repetitions) checkOne(t *check.T, u *check.Upgrade, repetition noise.Repetition, count int) {
	what, goesOn := r.describe(repetition)
	span := timeline.Span{From: repetition.Times[0].Time, To: repetition.Times[len(repetition.Times)-1].Time}
	if goesOn && u.Window.Open {
		span.To = u.Window.To
		span.Open = true
	}
	repeats := r.symptom.Of(repetition.Subject).With(repetition.Container).During(span)
	if !repetition.Mild {
		t.Must(repeats).Expect(count).To(BeNumerically("<", r.limit.Fail), "%s %s, and the limit is %d", what, words.Count(count, "time"), r.limit.Fail-1)
	}
	t.Should(repeats).Expect(count).To(BeNumerically("<", r.limit.Least()), "%s %s", what, words.Count(count, "time"))
	tolerateOnSingleNode(t, u)
}
