package invariant

import (
	"fmt"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

var acknowledges = check.Check{
	Name:   "[sig-cluster-lifecycle] Cluster version operator acknowledges upgrade",
	Labels: []string{"acknowledgement"},
	Body:   checkAcknowledgement,
}

func checkAcknowledgement(t *check.T, u *check.Upgrade) {
	t.Needs(kinds.ClusterVersion)
	if u.None {
		t.Skip("no upgrade was requested")
	}
	if u.Accepted.IsZero() {
		checkUnaccepted(t, u)
		return
	}
	if u.Estimated {
		checkLaterRequest(t, u)
	}
	budget := u.Config.Budgets.Acknowledgement
	wait := u.Unaccepted()
	timing := timeWait(t, u, wait, kinds.ClusterVersion, fmt.Sprintf("the request for %s was accepted after %s", u.To, words.Duration(wait.Length())))
	keptLimit := t.Must(wait).Expect(timing).To(check.KeepLimit(budget.Fail))
	keptLevel := t.Should(wait).Expect(timing).To(check.KeepWarningLevel(budget.Warn))
	if u.RequestUnseen && keptLimit && keptLevel {
		t.Took(0)
		t.Skip("the request for %s was made unobserved, so its acceptance cannot be timed", u.To)
	}
}

// checkLaterRequest is for a snapshot, whose one hop is the upgrade under way. A recording gives such a request a hop of its own.
func checkLaterRequest(t *check.T, u *check.Upgrade) {
	cv := u.Timeline.Version().At(u.Timeline.End)
	refusal, refusing := acknowledgement.Refusing(cv)
	if !refusing || cv.Spec.DesiredUpdate == nil {
		return
	}
	target := timeline.Release{Version: cv.Spec.DesiredUpdate.Version, Image: cv.Spec.DesiredUpdate.Image}
	since := timeline.Earliest(refusal.LastTransitionTime.UTC(), u.Timeline.End)
	later := symptom.LaterRequestRefused.Of(ref.Version()).With(target.String()).During(timeline.Span{From: since, To: u.Timeline.End, Open: true})
	assert := t.Must
	if precondition, _ := messages.BlockingPrecondition(refusal.Message); precondition.WillLift() {
		assert = t.Should
	}
	assert(later).Expect(target.Is(u.To)).To(BeTrue(), "a later request, for %s, is refused: %s=%s, reason %s", target, refusal.Type, refusal.Status, refusal.Reason)
}

// MayStillAccept is what can happen to a request that is taken back while its release is being retrieved.
const MayStillAccept = "the cluster-version operator has not been seen to read that, and may still accept the request once it has retrieved the release. It then usually turns back, but may also complete the upgrade"

func checkUnaccepted(t *check.T, u *check.Upgrade) {
	budget := u.Config.Budgets.Acknowledgement
	wait := u.Unaccepted()
	timing := timeWait(t, u, wait, kinds.ClusterVersion, fmt.Sprintf("the request for %s was not accepted in %s", u.To, words.Duration(wait.Length())))

	// Some refusals lift by themselves, so one is not final while it is fresh and the recording goes on.
	recordingGoesOn := u.Timeline.Header != nil && u.Timeline.Ended == ""
	mayLift := recordingGoesOn && wait.Open && wait.Length() < budget.Warn.Duration
	if refusals := u.Acknowledgement.Refusals; !mayLift && !isLeftOver(refusals, budget.Warn.Duration) {
		t.Must(wait).Expect(refusals).To(BeEmpty(), func() string {
			last := refusals[len(refusals)-1].Condition
			return fmt.Sprintf("the request for %s was refused and never accepted: %s=%s, reason %s", u.To, last.Type, last.Status, last.Reason)
		})
	}
	t.Must(wait).Expect(timing).To(check.KeepLimit(budget.Fail))
	if u.Undated {
		t.Warn(fmt.Sprintf("the request for %s has not been accepted, and the snapshot does not show how long ago it was made", u.To), wait)
		return
	}
	t.Should(wait).Expect(timing).To(check.KeepWarningLevel(budget.Warn))

	hops := u.Timeline.Hops()
	switch {
	case u.Estimated:
		stillUnderWay(t, u)
	case hops[len(hops)-1].Requested.After(u.Requested):
		t.Pending(", and was then replaced")
	case u.Timeline.TookBack(u.Hop):
		t.Undecided(", and was then taken back; " + MayStillAccept)
	default:
		t.Undecided(", and then it was withdrawn or the recording ended")
	}
}

// isLeftOver says whether the last refusal is only that of an upgrade just ended, and is young enough to lift.
func isLeftOver(refusals []acknowledgement.Refusal, young time.Duration) bool {
	if len(refusals) == 0 {
		return false
	}
	latest := refusals[len(refusals)-1]
	precondition, _ := messages.BlockingPrecondition(latest.Condition.Message)
	return precondition.WillLift() && latest.Length() < young
}
