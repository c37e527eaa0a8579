// Package release measures when the cluster-version operator cannot apply its release.
package release

import (
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// A manifest that is rejected for good leaves Failing True for two minutes or more, and then False for half a minute at each retry.
const (
	// Flash is longer than Failing is True for in a healthy upgrade.
	Flash      = time.Minute
	retryPause = time.Minute
)

// Failure is a time in which ClusterVersion was Failing for one reason, with the pauses of its retries.
type Failure struct {
	timeline.Span
	// Condition is as it last was while True.
	Condition configv1.ClusterOperatorStatusCondition
}

// FailingAt returns the failure that goes on at a time, if one does.
func FailingAt(t *timeline.Timeline, at time.Time) (Failure, bool) {
	series := t.VersionTurns()
	condition, ended := lastFailing(series, at)
	if condition.Status != configv1.ConditionTrue {
		return Failure{}, false
	}
	sameReason := func(cv *configv1.ClusterVersion) bool {
		other := failing(cv)
		return other.Status == configv1.ConditionTrue && other.Reason == condition.Reason
	}
	spells := series.Spans(at, sameReason)
	first := len(spells) - 1
	// After a flash, False means that it is over.
	if ended && spells[first].Length() < Flash {
		return Failure{}, false
	}
	for first > 0 && spells[first].From.Sub(spells[first-1].To) < retryPause {
		first--
	}
	return Failure{timeline.Span{From: spells[first].From, To: at, Open: true}, condition}, true
}

// lastFailing gives the condition at a time or, if it may be in the pause of a retry, as it was just before.
func lastFailing(series *timeline.Series[configv1.ClusterVersion], at time.Time) (_ configv1.ClusterOperatorStatusCondition, ended bool) {
	now := failing(series.At(at))
	if now.Status == configv1.ConditionTrue {
		return now, false
	}
	since := series.Since(at, func(cv *configv1.ClusterVersion) bool { return failing(cv).Status != configv1.ConditionTrue })
	before := failing(series.At(since.Add(-time.Nanosecond)))
	if at.Sub(since) < retryPause && AboutManifest(before) {
		return before, true
	}
	return now, false
}

func failing(cv *configv1.ClusterVersion) configv1.ClusterOperatorStatusCondition {
	if cv == nil {
		return configv1.ClusterOperatorStatusCondition{}
	}
	return timeline.Condition(cv.Status.Conditions, "Failing")
}

// AboutManifest says whether Failing is over a manifest that could not be applied, and not over an operator.
func AboutManifest(failing configv1.ClusterOperatorStatusCondition) bool {
	_, named := messages.RejectedManifest(failing.Message)
	return strings.HasPrefix(failing.Reason, "UpdatePayload") || (failing.Reason == "MultipleErrors" && named)
}

// AboutWorkload says whether it is over a Deployment or a DaemonSet of the release that does not roll out.
func AboutWorkload(failing configv1.ClusterOperatorStatusCondition) bool {
	return strings.HasPrefix(failing.Reason, "Workload")
}

// Rejected says whether the API server has answered that it will not take a manifest. A retry does not mend that.
func Rejected(failing configv1.ClusterOperatorStatusCondition) bool {
	return failing.Reason == "UpdatePayloadResourceInvalid" || failing.Reason == "UpdatePayloadResourceForbidden"
}
