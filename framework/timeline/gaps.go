package timeline

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func (t *Timeline) addGap(gap *recording.Gap) {
	earlier := slices.DeleteFunc(t.gaps[gap.Kind], func(s Span) bool { return s.From.Equal(gap.From) })
	t.gaps[gap.Kind] = append(earlier, Span{From: gap.From, To: gap.To, Open: gap.Open})
}

// resume closes the gaps that the last runner left open. The new runner's own gap goes on from here.
func (t *Timeline) resume() {
	t.Ended = ""
	t.Failure = ""
	t.Resumed = true
	for _, gaps := range t.gaps {
		for i := range gaps {
			if gaps[i].Open {
				gaps[i].To = t.End
				gaps[i].Open = false
			}
		}
	}
}

// Gaps are the times in which changes to a kind went unseen, and that touch a
// window. An open one lasts to the end of the timeline.
func (t *Timeline) Gaps(kind *kinds.Kind, window Span) []Span {
	return t.touching(window, slices.Concat(t.gaps[kind.Kind], t.gaps[recording.AllKinds]))
}

// Pauses are the gaps in which the runner itself was not running.
func (t *Timeline) Pauses(window Span) []Span { return t.touching(window, t.gaps[recording.AllKinds]) }

func (t *Timeline) touching(window Span, all []Span) []Span {
	var gaps []Span
	for _, gap := range all {
		if gap.Open || gap.To.After(t.End) {
			gap.To = t.End
			gap.Open = true
		}
		if _, touches := gap.Clip(window); touches || gap.To.Equal(window.From) {
			gaps = append(gaps, gap)
		}
	}
	return Merge(gaps)
}

// CatchingUp says whether the runner has just been paused, so that the timeline's end is not yet the cluster's present.
func (t *Timeline) CatchingUp() bool {
	return slices.ContainsFunc(t.gaps[recording.AllKinds], func(gap Span) bool { return gap.Open || gap.To.After(t.End) })
}
