package operators

import (
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// NamedIn returns the cluster's operators that a message of ClusterVersion names.
func NamedIn(t *timeline.Timeline, message string) (names []string) {
	for _, name := range messages.OperatorsNamed(message) {
		if len(t.Operators.Series("", name).Changes) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// WaitedOn returns the operators that ClusterVersion says it is waiting on.
func WaitedOn(t *timeline.Timeline, cv *configv1.ClusterVersion) []string {
	progressing := timeline.Condition(cv.Status.Conditions, configv1.OperatorProgressing)
	if progressing.Status != configv1.ConditionTrue {
		return nil
	}
	return NamedIn(t, progressing.Message+"\n"+timeline.Condition(cv.Status.Conditions, "Failing").Message)
}

func firstMentions(t *timeline.Timeline, window timeline.Span) map[string]time.Time {
	first := map[string]time.Time{}
	var last [3]string
	for _, change := range t.Version().Changes {
		if change.Time.Before(window.From) || change.Time.After(window.Last()) {
			continue
		}
		progressing := timeline.Condition(change.Object.Status.Conditions, configv1.OperatorProgressing)
		failing := timeline.Condition(change.Object.Status.Conditions, "Failing")
		gist := [3]string{string(progressing.Status), messages.WithoutCount(progressing.Message), failing.Message}
		if gist == last {
			continue
		}
		last = gist
		for _, name := range WaitedOn(t, change.Object) {
			first[name] = timeline.Earliest(first[name], change.Time)
		}
	}
	return first
}

// estimatedMentions dates ClusterVersion's message, which has no time of its own. Each sign
// errs on the late side, so that an operator is not charged for the time of those before it.
func estimatedMentions(t *timeline.Timeline, hop timeline.Hop) map[string]time.Time {
	first := map[string]time.Time{}
	for _, name := range WaitedOn(t, t.Version().At(t.End)) {
		co := t.Operators.Series("", name).At(t.End)
		layout := LayoutOf(co)
		var signs []time.Time
		for _, pod := range timeline.At(t.End, t.Pods.In(layout.Namespace)) {
			if timeline.WorkloadOf(pod) == "Deployment/"+layout.Deployment {
				signs = append(signs, pod.CreationTimestamp.UTC())
			}
		}
		signs = append(signs, timeline.Condition(co.Status.Conditions, configv1.OperatorProgressing).LastTransitionTime.UTC())
		first[name] = timeline.Earliest(slices.DeleteFunc(signs, func(at time.Time) bool { return at.Before(hop.Accepted) })...)
		if first[name].IsZero() {
			first[name] = LastFinish(t, hop)
		}
		first[name] = timeline.Earliest(first[name], t.End)
	}
	return first
}

// LastFinish is when, by a snapshot, an operator at the target version last came to rest.
func LastFinish(t *timeline.Timeline, hop timeline.Hop) time.Time {
	last := hop.Accepted
	for _, co := range timeline.At(t.End, t.Operators.In("")) {
		if VersionOf(co) == hop.To.Version && !Progressing(co) {
			last = timeline.Latest(last, timeline.Condition(co.Status.Conditions, configv1.OperatorProgressing).LastTransitionTime.UTC())
		}
	}
	return timeline.Earliest(last, t.End)
}
