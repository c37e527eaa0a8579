package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// FinishWithin holds when an operator reaches the target version within budget of starting on it.
func FinishWithin(budget config.Budget) Invariant[Operator] {
	return func(o Operator) Result {
		u := o.upgrade
		if r, ok := u.unstarted("ClusterOperator"); ok {
			return r
		}
		version, work := cmp.Or(o.Version, "no version"), o.Work
		violation := u.violation(OperatorWork, o.Name, work)
		switch {
		case o.Foreign:
			return result(Skip, "%s is not part of the release", o.Name)
		case o.Untimed != "":
			return result(Skip, "%s is at %s but cannot be timed: %s", o.Name, version, o.Untimed)
		case o.Done && o.StartUnseen && work.Length() < budget.Warn.Duration && work.To.Sub(u.Accepted) >= budget.Fail.Duration:
			return result(Skip, "%s is at %s but cannot be timed: it had started before the recording began", o.Name, version)
		case o.Done:
			what := fmt.Sprintf("%s reached %s in %s, after %s queued", o.Name, u.To, words.Duration(work.Length()), words.Duration(o.Queued.Length()))
			return u.gradeWait(what, violation, "ClusterOperator", budget).about(violation)
		case !u.Completed.IsZero() && u.blindEdges("ClusterOperator", timeline.Span{From: u.Window.To, To: u.Window.To}) == 0 && u.outlasted():
			violation.Span = timeline.Span{From: timeline.Earliest(work.From, u.Completed), To: u.Window.To, Open: true}
			return result(Fail, "%s still reports %s, although ClusterVersion completed %s", o.Name, version, u.To).about(violation)
		case !o.Started() && u.Completed.IsZero() && (u.Stalled || u.cutShort() == ""):
			return result(Skip, "the upgrade %s %s", u.wording("ended before it reached", "has not reached"), o.Name)
		case !o.Started():
			return u.unfinished(result(Pass, "%s had not started", o.Name))
		}
		what := fmt.Sprintf("%s reports %s after %s of work on %s", o.Name, version, words.Duration(work.Length()), u.To)
		r := u.gradeWait(what, violation, "ClusterOperator", budget)
		if u.Stalled && r.Outcome != Fail {
			r = result(Fail, "%s, and the upgrade has stalled", what)
		}
		return u.unfinished(r.about(violation))
	}
}

// outlasted says whether an operator has had time to show the version that
// ClusterVersion completed on: two watches deliver the news in either order.
func (u *Upgrade) outlasted() bool {
	return u.timeline.Ended != "" || u.Window.To.Sub(u.Completed) > 5*time.Second
}

// tolerance lets a limit of zero fail any time at all, and not no time.
func tolerance(limit config.Duration) config.Budget {
	return config.Budget{Fail: config.Duration{Duration: max(limit.Duration, time.Nanosecond)}}
}

// StayHealthy holds when an operator is never unavailable or Degraded beyond
// its exceptions. Any other such time warns, and limit in all fails.
func StayHealthy(limit config.Duration, exceptions []config.Exception) Invariant[Operator] {
	return func(o Operator) Result {
		u := o.upgrade
		if r, ok := u.unstarted("ClusterOperator"); ok {
			return r
		}
		var spans []timeline.Span
		var complaints []string
		for _, episode := range o.Unhealthy {
			if excused, why := o.excuse(episode, exceptions); !excused {
				c := episode.Condition
				spans = append(spans, episode.Span)
				complaints = append(complaints, fmt.Sprintf("%s=%s (%s) for %s%s", c.Type, c.Status, cmp.Or(c.Reason, "no reason"), words.Duration(episode.Length()), why))
			}
		}
		what := o.Name + u.wording(" stayed available and not Degraded", " is available and not Degraded now")
		if len(spans) > 0 {
			what = fmt.Sprintf("%s was %s", o.Name, words.List(complaints))
		} else if len(o.Unhealthy) > 0 {
			what += ", but for " + words.Count(len(o.Unhealthy), "tolerated blip")
		}
		blind := hidden(u, "ClusterOperator", u.timeline.Operators.Series("", o.Name), healthChanged)
		excuse, charged := u.symptoms(OperatorHealth, o.Name, timeline.Merge(spans)...), u.unexplained(OperatorHealth, o.Name, timeline.Merge(spans))
		r := grade(what+excuse.note(), timeline.Total(spans)-excuse.Length(), blind, tolerance(limit))
		if r.Outcome == Pass && len(charged) > 0 {
			r.Outcome = Warn
		}
		for _, span := range charged {
			r = r.about(u.violation(OperatorHealth, o.Name, span))
		}
		// One that has not come back is no blip, even on a single node.
		if r.Took = timeline.Total(spans); !slices.ContainsFunc(charged, func(s timeline.Span) bool { return s.Open }) {
			r = u.spareSingleNode(r)
		}
		return u.throughout(r)
	}
}

// excuse measures an episode with the ones that adjoin it, so that a changing reason buys no time.
func (o Operator) excuse(episode operators.Episode, exceptions []config.Exception) (excused bool, whyNot string) {
	var sameCondition []timeline.Span
	for _, other := range o.Unhealthy {
		if other.Condition.Type == episode.Condition.Type {
			sameCondition = append(sameCondition, other.Span)
		}
	}
	stretches := timeline.Merge(sameCondition)
	stretch := stretches[slices.IndexFunc(stretches, func(s timeline.Span) bool { return s.Contains(episode.From) })]
	for _, e := range exceptions {
		switch {
		case !e.Matches(o.Name, string(episode.Condition.Type), episode.Condition.Reason):
		case e.Expired(episode.From):
			whyNot = strings.TrimSpace(fmt.Sprintf("; its exception expired on %s %s", e.Expires, e.Link))
		case stretch.Length() > e.MaxDuration.Duration:
			whyNot = "; its exception allows " + words.Duration(e.MaxDuration.Duration)
		default:
			return true, ""
		}
	}
	return false, whyNot
}

func healthChanged(before, after *configv1.ClusterOperator) bool {
	for _, kind := range []configv1.ClusterStatusConditionType{configv1.OperatorAvailable, configv1.OperatorDegraded} {
		b, a := timeline.Condition(before.Status.Conditions, kind), timeline.Condition(after.Status.Conditions, kind)
		if b.Status != a.Status || !b.LastTransitionTime.Equal(&a.LastTransitionTime) {
			return true
		}
	}
	return false
}

// SettleWithin holds when, soon after the upgrade and its pools have finished,
// every operator is Available and neither Degraded nor Progressing.
func SettleWithin(limit config.Duration) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unstarted("ClusterOperator"); ok {
			return r
		}
		if r, ok := u.needs("settling", "MachineConfigPool"); ok {
			return r
		}
		switch {
		case len(u.Operators) == 0:
			return result(Inconclusive, "the cluster has a ClusterVersion but no ClusterOperators")
		case u.Finished.IsZero() && u.cutShort() == "":
			return result(Skip, "the upgrade %s", u.wording("did not finish", "has not finished"))
		case u.Finished.IsZero():
			return u.unfinished(result(Pass, "the upgrade had not finished"))
		}
		deadline := timeline.Earliest(u.Settling.From.Add(limit.Duration+u.Settling.Length()-u.settling()), u.Settling.Last())
		var late []string
		for _, series := range u.timeline.Operators.In("") {
			if co := series.At(deadline); co != nil && operators.Unsettled(co) {
				late = append(late, co.Name)
			}
		}
		what := u.wording("every operator settled within "+words.Duration(u.Settling.Length()), "no operator has been unsettled ever since the upgrade")
		if u.Settling.Open || u.settling() >= limit.Duration {
			what = fmt.Sprintf("%s had not settled %s after the upgrade", words.List(late), words.Duration(deadline.Sub(u.Settling.From)))
		}
		r := u.gradeWait(what, u.violation(Completion, "", u.Settling), "ClusterOperator", config.Budget{Fail: limit})
		r.Took = u.Settling.Length()
		for _, name := range late {
			r = r.about(u.violation(OperatorHealth, name, u.Settling))
		}
		if u.Settling.Open {
			return u.unfinished(r)
		}
		return r
	}
}
