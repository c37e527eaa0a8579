package invariant

import (
	"cmp"
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// These are the steps that many checks share: what a check needs before it can judge, and what it makes of evidence that ends early.

func needMonitors(t *check.T, u *check.Upgrade, monitors ...string) {
	if bug := u.Bug(monitors...); bug != "" {
		t.Inconclusive("%s", bug)
	}
}

// needUpgrade ends a check unless there is evidence of a kind, and a request was accepted.
func needUpgrade(t *check.T, u *check.Upgrade, kind *kinds.Kind) {
	t.Needs(kind)
	switch {
	case u.None && u.Plain:
		// With no ClusterVersion to tell of an upgrade, the whole of a recording is one.
	case u.None:
		t.Skip("no upgrade was requested")
	case u.Accepted.IsZero():
		t.Skip("the request was not accepted")
	}
}

// needWatchedUpgrade is needUpgrade for what a snapshot cannot show.
func needWatchedUpgrade(t *check.T, u *check.Upgrade, kind *kinds.Kind) {
	if !u.Timeline.Watched() {
		t.Skip("only a recording shows when these happened")
	}
	needUpgrade(t, u, kind)
}

// needWholeHop keeps "nothing went wrong" from passing when the end of the hop was not seen.
func needWholeHop(t *check.T, u *check.Upgrade) {
	if why := u.CutShort(); why != "" {
		t.Undecided(", but " + why)
	}
}

// stillUnderWay is for something that has not ended when the hop or its recording does.
func stillUnderWay(t *check.T, u *check.Upgrade) {
	switch {
	case u.Estimated:
		t.Pending(", and goes on")
	case !u.Window.Open:
		t.Pending(" when another release superseded this one")
	default:
		t.Undecided("; " + whyNoEnd(u))
	}
}

func whyNoEnd(u *check.Upgrade) string { return cmp.Or(u.CutShort(), "the run ended first") }

// tolerateOnSingleNode is for a promise that needs something to stand in while a part restarts.
func tolerateOnSingleNode(t *check.T, u *check.Upgrade) {
	if u.Timeline.SingleNode {
		t.Tolerate("; that is to be expected of a single node")
	}
}

// timeWait measures a wait, less what faults explain. The kind is that of the objects whose changes timed it.
// Unless an assertion fails, the sentence is also the check's message.
func timeWait(t *check.T, u *check.Upgrade, wait symptom.Symptom, kind *kinds.Kind, what string) check.Timing {
	excuse := u.Delay(wait)
	timing := check.Timing{What: what + faultNote(excuse), Length: wait.Length() - excuse.Length(), Unseen: u.UnseenEdges(kind, wait.Span)}
	t.Passed("%s", timing.What)
	t.Took(wait.Length())
	return timing
}

func faultNote(e measure.Excuse) string {
	if len(e.Faults) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s of it put down to fault %s)", words.Duration(e.Length()), words.List(e.Faults))
}

// wording picks between what a recording shows of the whole hop, and what a snapshot shows of one moment.
func wording(u *check.Upgrade, recorded, snapshot string) string {
	if u.Timeline.Snapshot() {
		return snapshot
	}
	return recorded
}

func because(why string) string {
	if why == "" {
		return ""
	}
	return ": " + words.Excerpt(why)
}

// now is the span of what is so at the end of the recording.
func now(u *check.Upgrade) timeline.Span {
	return timeline.Span{From: u.Timeline.End, To: u.Timeline.End, Open: true}
}
