package invariant

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// BeAcknowledgedWithin holds when the request is accepted in time.
func BeAcknowledgedWithin(budget config.Budget) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := lacks(u.timeline, "ClusterVersion"); ok {
			return r
		}
		if r, ok := u.needs("ClusterVersion"); ok {
			return r
		}
		if u.None {
			return result(Skip, "no upgrade was requested")
		}
		wait := u.Acknowledgement.Wait
		violation := u.violation(Request, "", wait)
		if u.Accepted.IsZero() {
			return u.unaccepted(u.gradeWait(fmt.Sprintf("the request for %s was not accepted in %s", u.To, words.Duration(wait.Length())), violation, "ClusterVersion", budget), budget)
		}
		r := u.gradeWait(fmt.Sprintf("the request for %s was accepted after %s", u.To, words.Duration(wait.Length())), violation, "ClusterVersion", budget)
		if u.RequestUnseen && r.Outcome == Pass {
			return result(Skip, "the request for %s was made unobserved, so its acceptance cannot be timed", u.To)
		}
		return r.about(violation)
	}
}

// MayStillAccept is what can happen to a request that is taken back while its release is being retrieved.
const MayStillAccept = "the cluster-version operator has not been seen to read that, and may still accept the request once it has retrieved the release. It then usually turns back, but may also complete the upgrade"

func (u *Upgrade) unaccepted(r Result, budget config.Budget) Result {
	wait, refusals := u.Acknowledgement.Wait, u.Acknowledgement.Refusals
	// Some refusals lift by themselves, so one is not final while it is fresh and the recording goes on.
	mayLift := wait.Open && u.timeline.Header != nil && u.timeline.Ended == "" && wait.Length() < budget.Warn.Duration
	switch {
	case len(refusals) > 0 && !mayLift:
		last := refusals[len(refusals)-1].Condition
		r = result(Fail, "the request for %s was refused and never accepted: %s=%s, reason %s", u.To, last.Type, last.Status, last.Reason)
	case r.Outcome.Worse(Warn):
	case u.Undated:
		r = result(Warn, "the request for %s has not been accepted, and the snapshot does not show how long ago it was made", u.To)
	case u.Estimated:
		r = u.unfinished(r)
	case u.replaced():
		r.Message += ", and was then replaced"
		if r.Outcome == Pass {
			r.Outcome = Skip
		}
	case u.timeline.TookBack(u.Hop):
		return result(Inconclusive, "%s, and was then taken back; %s", r.Message, MayStillAccept)
	default:
		r = r.about(u.violation(Request, "", wait))
		r.Outcome, r.Message = Inconclusive, r.Message+", and then it was withdrawn or the recording ended"
		return r
	}
	return r.about(u.violation(Request, "", wait))
}

// replaced says whether a later request took the place of this one.
func (u *Upgrade) replaced() bool {
	hops := u.timeline.Hops()
	return hops[len(hops)-1].Requested.After(u.Requested)
}

// Complete holds when ClusterVersion reaches the target and the upgrade never stalls.
func Complete() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := lacks(u.timeline, "ClusterVersion"); ok {
			return r
		}
		if r, ok := u.needs("ClusterVersion", "progress"); ok {
			return r
		}
		switch {
		case u.None && u.timeline.Watched():
			return result(Inconclusive, "no upgrade began while the cluster was recorded")
		case u.None:
			return result(Skip, "no upgrade was requested")
		case u.Accepted.IsZero():
			r := BeAcknowledgedWithin(u.config.Budgets.Acknowledgement)(u)
			r.Message = fmt.Sprintf("the upgrade to %s %s, since its request was not accepted", u.To, u.wording("never started", "has not started"))
			return r
		case u.Stalled:
			r := result(Fail, "the upgrade to %s stalled: nothing has progressed for %s", u.To, words.Duration(u.Quiet.Length()))
			if !u.Completed.IsZero() {
				r.Message += ", although ClusterVersion says Completed"
			}
			r = r.about(u.violation(Completion, "", u.Quiet))
			r.Took = u.applied().Length()
			return r
		}
		took := u.applied()
		if !u.Completed.IsZero() {
			return result(Pass, "the upgrade to %s completed in %s", u.To, words.Duration(took.Length())).about(u.violation(Completion, "", took))
		}
		what := fmt.Sprintf("the upgrade to %s had not completed after %s", u.To, words.Duration(took.Length()))
		r := u.gradeWait(what, u.violation(Completion, "", took), "ClusterVersion", config.Budget{Fail: u.config.Budgets.Completion.Fail})
		return u.unfinished(r.about(u.violation(Completion, "", took)))
	}
}

// CompleteWithin holds when ClusterVersion goes from acceptance to Completed in time.
func CompleteWithin(budget config.Budget) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unstarted("ClusterVersion"); ok {
			return r
		}
		took := u.applied()
		what := fmt.Sprintf("the upgrade to %s took %s", u.To, words.Duration(took.Length()))
		if u.Completed.IsZero() {
			what = fmt.Sprintf("the upgrade to %s had run for %s", u.To, words.Duration(took.Length()))
		}
		violation := u.violation(Duration, "", took)
		r := u.gradeWait(what, violation, "ClusterVersion", budget).about(violation)
		switch {
		case !u.Completed.IsZero() && u.Estimated && r.Outcome != Pass:
			return result(Skip, "%s, but that is over, and a snapshot does not show where the time went", what)
		case !u.Completed.IsZero():
			return r
		case u.Stalled && r.Outcome != Fail:
			return result(Skip, "the upgrade stalled, so it has no duration")
		}
		return u.unfinished(r)
	}
}

// applied runs from acceptance to completion.
func (u *Upgrade) applied() timeline.Span {
	if u.Completed.IsZero() {
		return timeline.Span{From: u.Accepted, To: u.Window.To, Open: u.Window.Open}
	}
	return timeline.Span{From: u.Accepted, To: u.Completed}
}
