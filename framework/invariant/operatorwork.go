package invariant

import (
	"cmp"
	"fmt"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// operatorFinishes holds when an operator reaches the target version within its budget of starting on it.
func operatorFinishes(o operators.Operator) check.Check {
	return check.Check{
		Name:   "Operator upgrade " + o.Name,
		Labels: []string{"operator", "duration"},
		Body: func(t *check.T, u *check.Upgrade) {
			needUpgrade(t, u, kinds.ClusterOperator)
			switch {
			case o.Foreign:
				t.Skip("%s is not part of the release", o.Name)
			case o.Untimed != "":
				t.Skip("%s is at %s but cannot be timed: %s", o.Name, versionOf(o), o.Untimed)
			case o.Done:
				checkFinishedOperator(t, u, o)
			default:
				checkUnfinishedOperator(t, u, o)
			}
		},
	}
}

func versionOf(o operators.Operator) string { return cmp.Or(o.Version, "no version") }

func checkFinishedOperator(t *check.T, u *check.Upgrade, o operators.Operator) {
	budget := u.Limits.Operator(o.Name)
	work := symptom.OperatorBehind.Of(ref.Operator(o.Name)).During(o.Work)
	mayHaveBeenLate := o.StartUnseen && work.To.Sub(u.Accepted) >= budget.Fail.Duration
	if mayHaveBeenLate && work.Length() < budget.Warn.Duration {
		t.Skip("%s is at %s but cannot be timed: it had started before the recording began", o.Name, versionOf(o))
	}
	what := fmt.Sprintf("%s reached %s in %s, after %s queued", o.Name, u.To, words.Duration(work.Length()), words.Duration(o.Queued.Length()))
	timing := timeWait(t, u, work, kinds.ClusterOperator, what)
	t.Must(work).Expect(timing).To(check.KeepLimit(budget.Fail).From("from " + budget.Source))
	t.Should(work).Expect(timing).To(check.KeepWarningLevel(budget.Warn))
}

func checkUnfinishedOperator(t *check.T, u *check.Upgrade, o operators.Operator) {
	budget := u.Limits.Operator(o.Name)
	work := symptom.OperatorBehind.Of(ref.Operator(o.Name)).During(o.Work)

	leftBehind := work.During(timeline.Span{From: timeline.Earliest(o.Work.From, u.Completed), To: u.Window.To, Open: true})
	if !t.Must(leftBehind).Expect(versionIsOverdue(u)).To(BeFalse(), "%s still reports %s, although ClusterVersion completed %s", o.Name, versionOf(o), u.To) {
		return
	}
	stillUnderWay(t, u)
	if !o.Started() {
		if u.Completed.IsZero() && (u.Stalled || u.CutShort() == "") {
			t.Skip("the upgrade %s %s", wording(u, "ended before it reached", "has not reached"), o.Name)
		}
		t.Passed("%s had not started", o.Name)
		return
	}
	what := fmt.Sprintf("%s reports %s after %s of work on %s", o.Name, versionOf(o), words.Duration(work.Length()), u.To)
	timing := timeWait(t, u, work, kinds.ClusterOperator, what)
	t.Must(work).Expect(timing).To(check.KeepLimit(budget.Fail).From("from " + budget.Source))
	t.Must(work).Expect(u.Stalled).To(BeFalse(), "%s, and the upgrade has stalled", what)
	t.Should(work).Expect(timing).To(check.KeepWarningLevel(budget.Warn))
}

// longestWatchLag is how far apart two watches may deliver the news of one moment. A check fails on it, so it is longer than the diagnosis's.
const longestWatchLag = 5 * time.Second

// versionIsOverdue says whether every operator should by now be seen at the version that ClusterVersion completed on.
func versionIsOverdue(u *check.Upgrade) bool {
	end := timeline.Span{From: u.Window.To, To: u.Window.To}
	if u.Completed.IsZero() || u.UnseenEdges(kinds.ClusterOperator, end) > 0 {
		return false
	}
	return u.Timeline.Ended != "" || u.Window.To.Sub(u.Completed) > longestWatchLag
}
