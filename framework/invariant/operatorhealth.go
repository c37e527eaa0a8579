package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// operatorStaysHealthy holds when an operator is never unavailable or Degraded beyond its exceptions.
func operatorStaysHealthy(o operators.Operator) check.Check {
	return check.Check{
		Name:   "[sig-cluster-lifecycle] clusteroperator/" + o.Name + " stays available and not degraded",
		Labels: []string{"operator", "health"},
		Body:   func(t *check.T, u *check.Upgrade) { checkOperatorHealth(t, u, o) },
	}
}

func checkOperatorHealth(t *check.T, u *check.Upgrade, o operators.Operator) {
	needUpgrade(t, u, kinds.ClusterOperator)
	unhealthy := unexceptedSpells(u, o)
	unhealthy.unseen = measure.UnseenChanges(u, kinds.ClusterOperator, u.Timeline.Operators.Series("", o.Name), healthChanged)
	unhealthy.check(t, u)
	t.Took(timeline.Total(slices.Concat(unhealthy.spans, unhealthy.lenient)))
	if i := slices.IndexFunc(o.Unhealthy, func(e operators.Episode) bool { return e.Open }); i >= 0 {
		awaitEnd(t, u, fmt.Sprintf("%s is still %s=%s", o.Name, o.Unhealthy[i].Condition.Type, o.Unhealthy[i].Condition.Status))
	}
	checkAvailableIsKnown(t, u, o)
	needWholeHop(t, u)
}

// checkAvailableIsKnown waits for the end of the upgrade, since an operator that is new in a release is Unknown until its turn.
func checkAvailableIsKnown(t *check.T, u *check.Upgrade, o operators.Operator) {
	available := func(co *configv1.ClusterOperator) configv1.ClusterOperatorStatusCondition {
		return timeline.Condition(co.Status.Conditions, configv1.OperatorAvailable)
	}
	series := u.Timeline.Operators.Series("", o.Name)
	since := series.Since(u.Window.To, func(co *configv1.ClusterOperator) bool { return available(co).Status == configv1.ConditionUnknown })
	if since.IsZero() || !u.AtRest() {
		return
	}
	if u.Estimated {
		since = timeline.Latest(since, available(series.At(u.Window.To)).LastTransitionTime.UTC())
	}
	unknown := timeline.Span{From: since, To: u.Window.To, Open: true}
	what := fmt.Sprintf("%s has been Available=Unknown for %s", o.Name, words.Duration(unknown.Length()))
	t.Passed("%s", what)
	t.Must(symptom.OperatorUnsettled.Of(ref.Operator(o.Name)).During(unknown)).Expect(u.Outlasts(unknown)).To(BeFalse(), "%s", what)
	awaitEnd(t, u, "it still is")
}

func unexceptedSpells(u *check.Upgrade, o operators.Operator) spells {
	s := spells{about: symptom.OperatorUnsettled.Of(ref.Operator(o.Name))}
	var complaints []string
	for _, episode := range o.Unhealthy {
		excepted, whyNot := isExcepted(o, episode, u.Config.Exceptions)
		if excepted {
			continue
		}
		c := episode.Condition
		complaints = append(complaints, fmt.Sprintf("%s=%s (%s) for %s%s", c.Type, c.Status, cmp.Or(c.Reason, "no reason"), words.Duration(episode.Length()), whyNot))
		known, _ := isExcepted(o, episode, u.Limits.Spells().Lenient)
		if known && !stretchOf(o, episode).Open {
			s.lenient = append(s.lenient, episode.Span)
		} else {
			s.spans = append(s.spans, episode.Span)
		}
	}
	if len(complaints) > 0 {
		s.what = fmt.Sprintf("%s was %s", o.Name, words.List(complaints))
		return s
	}
	s.what = o.Name + wording(u, " stayed available and not Degraded", " is available and not Degraded now")
	if len(o.Unhealthy) > 0 {
		s.what += ", but for " + words.Count(len(o.Unhealthy), "tolerated blip")
	}
	return s
}

// stretchOf is an episode with the ones that adjoin it, so that a changing reason buys no time.
func stretchOf(o operators.Operator, episode operators.Episode) timeline.Span {
	var sameCondition []timeline.Span
	for _, other := range o.Unhealthy {
		if other.Condition.Type == episode.Condition.Type {
			sameCondition = append(sameCondition, other.Span)
		}
	}
	stretches := timeline.Merge(sameCondition)
	return stretches[slices.IndexFunc(stretches, func(s timeline.Span) bool { return s.Contains(episode.From) })]
}

func isExcepted(o operators.Operator, episode operators.Episode, exceptions []config.Exception) (excepted bool, whyNot string) {
	stretch := stretchOf(o, episode)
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
	for _, conditionType := range []configv1.ClusterStatusConditionType{configv1.OperatorAvailable, configv1.OperatorDegraded} {
		was := timeline.Condition(before.Status.Conditions, conditionType)
		is := timeline.Condition(after.Status.Conditions, conditionType)
		if was.Status != is.Status || !was.LastTransitionTime.Equal(&is.LastTransitionTime) {
			return true
		}
	}
	return false
}
