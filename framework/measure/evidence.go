package measure

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// CutShort says why the evidence stops before the hop does, or is "".
func (u *Upgrade) CutShort() string {
	t := u.Timeline
	switch {
	case t.Header != nil && t.Ended == "":
		return "the recording has no end line"
	case u.Retargeted != (timeline.Release{}) && !u.Over():
		return "someone else changed the target to " + u.Retargeted.String()
	case u.None || !u.Window.Open:
		return ""
	case u.Over() || u.Stalled:
		return ""
	case t.Header == nil:
		return "the recording ends before the upgrade does"
	case t.Ended == recording.EndStalled:
		return "the recording ends before a stall could be seen"
	case t.Ended == recording.EndTimeout:
		return "--timeout ended the recording before the upgrade did"
	case t.Ended == recording.EndInterrupted || t.Ended == recording.EndError:
		return "the recording was interrupted"
	}
	return ""
}

// wentBlind says whether the quiet may be ours: a watch broke for good before the stall timeout had passed.
func (u *Upgrade) wentBlind() bool {
	// In a snapshot, only the nodes show how far a pool has come, and when.
	if u.Estimated && !u.Timeline.Has(kinds.Node) && slices.ContainsFunc(u.Pools, func(p drain.Pool) bool { return p.Work.Open }) {
		return true
	}
	// Only the runner that started a command sees it end.
	if u.Commanded && u.Timeline.Resumed {
		return true
	}
	for _, kind := range []*kinds.Kind{kinds.ClusterVersion, kinds.ClusterOperator, kinds.Node, kinds.MachineConfigPool} {
		for _, gap := range u.Timeline.Gaps(kind, u.Quiet) {
			if gap.Open && gap.From.Sub(u.Quiet.From) < u.Config.StallTimeout.Duration {
				return true
			}
		}
	}
	return false
}

// BlindAtEnd says whether a kind's watch broke, and never came back.
func (u *Upgrade) BlindAtEnd(kind *kinds.Kind, window timeline.Span) bool {
	return slices.ContainsFunc(u.Timeline.Gaps(kind, window), func(gap timeline.Span) bool { return gap.Open })
}

// UnseenEdges is how far off a span's length may be, because one of its ends fell in a gap.
// The kind is that of the objects whose changes timed it, or nil for what the probes timed.
func (u *Upgrade) UnseenEdges(kind *kinds.Kind, span timeline.Span) (unseen time.Duration) {
	gaps := u.Timeline.Pauses(span)
	if kind != nil {
		gaps = u.Timeline.Gaps(kind, span)
	}
	for _, gap := range gaps {
		if gap.Contains(span.From) || gap.Contains(span.To) {
			unseen += u.Unexcused(gap)
		}
	}
	return unseen
}

// Unexcused leaves out the part of a gap that our own cut of the API made, or the replacement of its only server, since nothing in it is charged.
func (u *Upgrade) Unexcused(gap timeline.Span) time.Duration {
	cut := u.Delay(symptom.Outage.Of(ref.Backend(recording.KubeAPI)).During(gap))
	replaced := timeline.Within(gap, u.Replacing(watchReturn))
	return gap.Length() - timeline.Total(slices.Concat(cut.Spans, replaced))
}

// UnseenChanges is the length of the gaps in which an object may have changed unseen:
// those across which it differs, and one that never closed.
func UnseenChanges[T any](u *Upgrade, kind *kinds.Kind, series *timeline.Series[T], differs func(before, after *T) bool) (unseen time.Duration) {
	for _, gap := range u.Timeline.Gaps(kind, u.Applying()) {
		before := series.At(gap.From)
		after := series.At(gap.To)
		changed := before != nil && after != nil && differs(before, after)
		if gap.Open || changed {
			part, _ := gap.Clip(u.Applying())
			unseen += u.Unexcused(part)
		}
	}
	return unseen
}
