package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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
// Any other such time warns, and too much of it in all fails.
func operatorStaysHealthy(o operators.Operator) check.Check {
	return check.Check{
		Name:   "[sig-cluster-lifecycle] clusteroperator/" + o.Name + " stays available and not degraded",
		Labels: []string{"operator", "health"},
		Body:   func(t *check.T, u *check.Upgrade) { checkOperatorHealth(t, u, o) },
	}
}

func checkOperatorHealth(t *check.T, u *check.Upgrade, o operators.Operator) {
	needUpgrade(t, u, kinds.ClusterOperator)
	unhealthy := symptom.OperatorUnsettled.Of(ref.Operator(o.Name))
	spans, what := unexceptedSpans(u, o)
	var charged []symptom.Symptom
	for _, span := range u.Unexplained(unhealthy, spans) {
		charged = append(charged, unhealthy.During(span))
	}
	excuse := u.Excused(unhealthy, spans...)
	timing := check.Timing{
		What:   what + faultNote(excuse),
		Length: timeline.Total(spans) - excuse.Length(),
		Unseen: measure.UnseenChanges(u, kinds.ClusterOperator, u.Timeline.Operators.Series("", o.Name), healthChanged),
	}
	// A limit of zero fails any time at all, and not no time.
	limit := config.Duration{Duration: max(u.Config.Budgets.Unhealthy.Duration, time.Nanosecond)}

	t.Must(charged...).Expect(timing).To(check.KeepLimit(limit))
	t.Should(charged...).Expect(charged).To(BeEmpty(), "%s", timing.What)

	t.Passed("%s", timing.What)
	t.Took(timeline.Total(spans))
	// One that has not come back is no blip, even on a single node.
	if !slices.ContainsFunc(charged, func(s symptom.Symptom) bool { return s.Open }) {
		tolerateOnSingleNode(t, u)
	}
	needWholeHop(t, u)
}

// unexceptedSpans are the times in which an operator was unhealthy with no exception to cover that.
func unexceptedSpans(u *check.Upgrade, o operators.Operator) (spans []timeline.Span, what string) {
	var complaints []string
	for _, episode := range o.Unhealthy {
		excepted, whyNot := isExcepted(o, episode, u.Config.Exceptions)
		if excepted {
			continue
		}
		c := episode.Condition
		spans = append(spans, episode.Span)
		complaints = append(complaints, fmt.Sprintf("%s=%s (%s) for %s%s", c.Type, c.Status, cmp.Or(c.Reason, "no reason"), words.Duration(episode.Length()), whyNot))
	}
	if len(spans) > 0 {
		return timeline.Merge(spans), fmt.Sprintf("%s was %s", o.Name, words.List(complaints))
	}
	what = o.Name + wording(u, " stayed available and not Degraded", " is available and not Degraded now")
	if len(o.Unhealthy) > 0 {
		what += ", but for " + words.Count(len(o.Unhealthy), "tolerated blip")
	}
	return nil, what
}

// isExcepted measures an episode with the ones that adjoin it, so that a changing reason buys no time.
func isExcepted(o operators.Operator, episode operators.Episode, exceptions []config.Exception) (excepted bool, whyNot string) {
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
	for _, conditionType := range []configv1.ClusterStatusConditionType{configv1.OperatorAvailable, configv1.OperatorDegraded} {
		was := timeline.Condition(before.Status.Conditions, conditionType)
		is := timeline.Condition(after.Status.Conditions, conditionType)
		if was.Status != is.Status || !was.LastTransitionTime.Equal(&is.LastTransitionTime) {
			return true
		}
	}
	return false
}
