package invariant

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// lacks gives the result for a check whose kind of object is not in the evidence.
func lacks(t *timeline.Timeline, kind string) (Result, bool) {
	switch {
	case t.Has(kind):
		return Result{}, false
	case t.Absent(kind):
		return result(Skip, "the cluster has no %s API", kind), true
	case !t.Watched() && (kind != "ClusterOperator" || !t.Has("ClusterVersion")):
		return result(Skip, "%ss were not collected", kind), true
	}
	return result(Inconclusive, "%ss were not collected", kind), true
}

// unstarted gives the result for a check that needs a kind and an accepted request.
func (u *Upgrade) unstarted(kind string) (Result, bool) {
	if r, ok := lacks(u.timeline, kind); ok {
		return r, true
	}
	if r, ok := u.needs(kind); ok {
		return r, true
	}
	if u.None {
		// With no ClusterVersion to tell of an upgrade, the whole of a recording is one.
		return result(Skip, "no upgrade was requested"), !u.timeline.Plain()
	}
	return result(Skip, "the request was not accepted"), u.Accepted.IsZero()
}

// wording picks between what a recording shows of the whole hop, and what a snapshot shows of one moment.
func (u *Upgrade) wording(recorded, snapshot string) string {
	if u.timeline.Snapshot() {
		return snapshot
	}
	return recorded
}

// cutShort says why the evidence stops before the hop does, or is "".
func (u *Upgrade) cutShort() string {
	t := u.timeline
	switch {
	case t.Header != nil && t.Ended == "":
		return "the recording has no end line"
	case u.Retargeted != (timeline.Release{}) && !u.Over():
		return "someone else changed the target to " + u.Retargeted.String()
	case u.None || !u.Window.Open || u.Over() || u.Stalled:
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

// unwatchable gives the result for a check that needs a kind to have been watched through an upgrade.
func (u *Upgrade) unwatchable(kind string) (Result, bool) {
	if !u.timeline.Watched() {
		return result(Skip, "only a recording shows when these happened"), true
	}
	return u.unstarted(kind)
}

// spareSingleNode turns a failure into a warning where the cluster has nothing to stand in while a part restarts.
func (u *Upgrade) spareSingleNode(r Result) Result {
	if u.timeline.SingleNode && r.Outcome.Worse(Warn) {
		r.Outcome, r.Message = Warn, r.Message+"; that is to be expected of a single node"
	}
	return r
}

// throughout turns "nothing went wrong" into inconclusive when the end of the hop was not seen.
func (u *Upgrade) throughout(r Result) Result {
	if why := u.cutShort(); why != "" && (r.Outcome == Pass || r.Outcome == Warn) {
		r.Outcome, r.Message = Inconclusive, r.Message+", but "+why
	}
	return r
}

// unfinished gives the result for something that is under way, and within its budget, when the hop ends.
func (u *Upgrade) unfinished(r Result) Result {
	switch {
	case r.Outcome.Worse(Warn):
	case u.Estimated:
		if r.Outcome == Pass {
			r.Outcome = Skip
		}
		r.Message += ", and goes on"
	case !u.Window.Open:
		if r.Outcome == Pass {
			r.Outcome = Skip
		}
		r.Message += " when another release superseded this one"
	default:
		why := u.cutShort()
		if why == "" {
			why = "the run ended first"
		}
		r.Outcome, r.Message = Inconclusive, r.Message+"; "+why
	}
	return r
}

// wentBlind says whether the quiet may be ours: a watch broke for good before the stall timeout had passed.
func (u *Upgrade) wentBlind() bool {
	// In a snapshot, only the nodes show how far a pool has come, and when.
	if u.Estimated && !u.timeline.Has("Node") && slices.ContainsFunc(u.Pools, func(p drain.Pool) bool { return p.Work.Open }) {
		return true
	}
	// Only the runner that started a command sees it end.
	if u.Commanded && u.timeline.Resumed {
		return true
	}
	for _, kind := range []string{"ClusterVersion", "ClusterOperator", "Node", "MachineConfigPool"} {
		for _, gap := range u.timeline.Gaps(kind, u.Quiet) {
			if gap.Open && gap.From.Sub(u.Quiet.From) < u.config.StallTimeout.Duration {
				return true
			}
		}
	}
	return false
}

// blindEdges is how far off a span's length may be, because one of its ends fell in a gap.
func (u *Upgrade) blindEdges(kind string, span timeline.Span) (blind time.Duration) {
	for _, gap := range u.timeline.Gaps(kind, span) {
		if gap.Contains(span.From) || gap.Contains(span.To) {
			blind += u.unexcused(gap)
		}
	}
	return blind
}

// unexcused leaves out the part of a gap that our own cut of the API made, or the replacement of its only server, since nothing in it is charged.
func (u *Upgrade) unexcused(gap timeline.Span) time.Duration {
	excused := slices.Concat(u.Delay(Outage, "", gap).Spans, timeline.Within(gap, u.replacing(watchReturn)))
	return gap.Length() - timeline.Total(excused)
}

// hidden is the length of the gaps in which an object may have changed unseen:
// those across which it differs, and one that never closed.
func hidden[T any](u *Upgrade, kind string, series *timeline.Series[T], differs func(before, after *T) bool) (blind time.Duration) {
	for _, gap := range u.timeline.Gaps(kind, u.Applying()) {
		if before, after := series.At(gap.From), series.At(gap.To); gap.Open || (before != nil && after != nil && differs(before, after)) {
			part, _ := gap.Clip(u.Applying())
			blind += u.unexcused(part)
		}
	}
	return blind
}
