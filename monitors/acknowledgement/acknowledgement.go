// Package acknowledgement measures how a request went from made, to seen, to accepted.
package acknowledgement

import (
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// Namespace is the cluster-version operator's.
const Namespace = "openshift-cluster-version"

// Measurement is one request's way to acceptance.
type Measurement struct {
	// Wait runs from the request until it was accepted or withdrawn.
	Wait timeline.Span
	// Seen is the CVO's first reaction of any kind, or zero.
	Seen     time.Time
	Refusals []Refusal
	// Holders are the CVO's lease holders, from the one before the request to the end of the hop.
	Holders  []Holder
	Restarts []Restart
}

// Refusal is a time in which ClusterVersion gave one reason for not accepting the request.
type Refusal struct {
	timeline.Span
	Condition configv1.ClusterOperatorStatusCondition
}

// Holder is one process's hold on the lease.
type Holder struct {
	Identity string
	timeline.Span
	// Renewed is when the last renewal was seen.
	Renewed  time.Time
	Duration time.Duration
	Released bool
}

// Restart is an exit of the CVO's container.
type Restart struct {
	Pod      string
	Time     time.Time
	ExitCode int32
}

// Measure follows one hop.
func Measure(t *timeline.Timeline, hop timeline.Hop) Measurement {
	m := Measurement{Wait: hop.Window}
	if !hop.Accepted.IsZero() {
		m.Wait = timeline.Span{From: hop.Requested, To: hop.Accepted}
	}
	m.Refusals = refusals(t, hop, m.Wait)
	m.Seen = seen(t, hop, m)
	m.Holders = holders(t, hop.Window)
	m.Restarts = restarts(t, hop.Window)
	return m
}

func refusals(t *timeline.Timeline, hop timeline.Hop, wait timeline.Span) []Refusal {
	var found []Refusal
	var stale configv1.ClusterOperatorStatusCondition
	if before := t.Version().At(hop.Requested.Add(-time.Nanosecond)); before != nil {
		stale, _ = Refusing(before)
	}
	changes := t.Version().Changes
	for i, change := range changes {
		if change.Time.After(wait.To) {
			break
		}
		span := timeline.Span{From: change.Time, To: t.End, Open: true}
		if i+1 < len(changes) {
			span.To = changes[i+1].Time
			span.Open = false
		}
		span, during := span.Clip(wait)
		condition, refusing := Refusing(change.Object)
		// The refusal of an earlier request stays until the CVO has read this one.
		ofEarlierRequest := condition.Message == stale.Message && !messages.NamesRelease(condition.Message, hop.To.Version, hop.To.Image)
		endsTheWait := span.From.Equal(hop.Accepted)
		if !during || !refusing || endsTheWait || ofEarlierRequest {
			continue
		}
		if last := len(found) - 1; last >= 0 && found[last].To.Equal(span.From) && found[last].Condition.Reason == condition.Reason {
			found[last].To = span.To
			found[last].Open = span.Open
			found[last].Condition = condition
		} else {
			found = append(found, Refusal{span, condition})
		}
	}
	return found
}

// Refusing returns the condition with which ClusterVersion refuses its request, if it does.
func Refusing(cv *configv1.ClusterVersion) (configv1.ClusterOperatorStatusCondition, bool) {
	if c := timeline.Condition(cv.Status.Conditions, "Invalid"); c.Status == configv1.ConditionTrue {
		return c, true
	}
	if c := timeline.Condition(cv.Status.Conditions, "ReleaseAccepted"); c.Status == configv1.ConditionFalse {
		return c, true
	}
	// Before 4.10 a refusal is a kind of Failing.
	switch c := timeline.Condition(cv.Status.Conditions, "Failing"); c.Reason {
	case "ImageVerificationFailed", "UpdatePayloadRetrievalFailed", "UpgradePreconditionCheckFailed":
		return c, c.Status == configv1.ConditionTrue
	}
	return configv1.ClusterOperatorStatusCondition{}, false
}

// Refuses says whether ClusterVersion refuses one release in particular. A refusal stays while a later request is being retrieved.
func Refuses(cv *configv1.ClusterVersion, release timeline.Release) bool {
	refusal, refusing := Refusing(cv)
	return refusing && (refusal.Type != "ReleaseAccepted" || messages.NamesRelease(refusal.Message, release.Version, release.Image))
}

// Loaded says whether ClusterVersion has passed a release's checks. status.desired follows a moment later.
func Loaded(cv *configv1.ClusterVersion, release timeline.Release) bool {
	accepted := timeline.Condition(cv.Status.Conditions, "ReleaseAccepted")
	return accepted.Status == configv1.ConditionTrue && messages.NamesRelease(accepted.Message, release.Version, release.Image)
}

func seen(t *timeline.Timeline, hop timeline.Hop, m Measurement) time.Time {
	first := timeline.Earliest(hop.Accepted, t.Version().First(m.Wait, func(cv *configv1.ClusterVersion) bool {
		return cv.Status.ObservedGeneration >= hop.Generation
	}))
	if len(m.Refusals) > 0 {
		first = timeline.Earliest(first, m.Refusals[0].From)
	}
	for _, series := range t.Events.In(Namespace) {
		for i, change := range series.Changes {
			// The opening list repeats old events, which are no reaction to this request.
			event := change.Object
			fresh := i > 0 || !hop.RequestUnseen
			aboutRequest := event.InvolvedObject.Kind == "ClusterVersion" && messages.NamesRelease(event.Message, hop.To.Version, hop.To.Image)
			duringWait := !change.Deleted && m.Wait.Contains(change.Time)
			if fresh && duringWait && aboutRequest {
				first = timeline.Earliest(first, change.Time)
			}
		}
	}
	for _, series := range Retrievals(t, hop) {
		if created := series.Changes[0].Time; m.Wait.Contains(created) {
			first = timeline.Earliest(first, created)
		}
	}
	return first
}

// Retrievals are the pods that download the hop's release.
func Retrievals(t *timeline.Timeline, hop timeline.Hop) []*timeline.Series[corev1.Pod] {
	var pods []*timeline.Series[corev1.Pod]
	for _, series := range t.Pods.In(Namespace) {
		containers := series.Changes[0].Object.Spec.Containers
		if strings.HasPrefix(series.Name, "version-") && len(containers) > 0 &&
			(hop.To.Is(timeline.Release{Image: containers[0].Image}) || (hop.To.Image == "" && strings.HasPrefix(series.Name, "version-"+hop.To.Version+"-"))) {
			pods = append(pods, series)
		}
	}
	return pods
}

func holders(t *timeline.Timeline, window timeline.Span) []Holder {
	var all []Holder
	var renewal time.Time
	for _, change := range t.Tenures(Namespace, "version").Changes {
		spec := change.Object.Spec
		identity := ptr.Deref(spec.HolderIdentity, "")
		if change.Deleted {
			identity = ""
		}
		last := len(all) - 1
		if last >= 0 && all[last].Open && all[last].Identity != identity {
			all[last].To = change.Time
			all[last].Open = false
			all[last].Released = identity == ""
		}
		if identity == "" || spec.RenewTime == nil {
			continue
		}
		if last < 0 || !all[last].Open {
			all = append(all, Holder{Identity: identity, Span: timeline.Span{From: change.Time, To: t.End, Open: true}})
		}
		holder := &all[len(all)-1]
		holder.Duration = time.Duration(ptr.Deref(spec.LeaseDurationSeconds, 0)) * time.Second
		switch {
		case renewal.IsZero():
			// Only the cluster's clock can date the renewal that the recording opens with.
			holder.Renewed = timeline.Earliest(spec.RenewTime.UTC(), change.Time)
		case !spec.RenewTime.Time.Equal(renewal):
			holder.Renewed = change.Time
		}
		renewal = spec.RenewTime.Time
	}
	var during []Holder
	for i, holder := range all {
		lastBefore := i+1 == len(all) || all[i+1].From.After(window.From)
		if lastBefore && !holder.From.After(window.To) {
			during = append(during, holder)
		}
	}
	return during
}

func restarts(t *timeline.Timeline, window timeline.Span) []Restart {
	var found []Restart
	for _, series := range t.Pods.In(Namespace) {
		var count int32
		for i, change := range series.Changes {
			for _, container := range change.Object.Status.ContainerStatuses {
				exit := container.LastTerminationState.Terminated
				restarted := container.RestartCount > count && exit != nil
				if container.Name != "cluster-version-operator" || !restarted || change.Time.After(window.To) {
					continue
				}
				count = container.RestartCount
				restart := Restart{Pod: series.Name, Time: change.Time, ExitCode: exit.ExitCode}
				if i == 0 {
					restart.Time = exit.FinishedAt.UTC()
				}
				// An exit shortly before the request can be why nobody reads it.
				if restart.Time.After(window.From.Add(-10 * time.Minute)) {
					found = append(found, restart)
				}
			}
		}
	}
	return found
}

// Led is when a holder that took the lease at some time first showed that it leads, by
// writing ClusterVersion's status. It is that time itself if it had no work, and zero if it never did.
func Led(t *timeline.Timeline, took time.Time) time.Time {
	// Two watches deliver the takeover and the first write in either order.
	from := took.Add(-500 * time.Millisecond)
	before := t.Version().AtOrFirst(from)
	if before == nil || len(before.Status.History) == 0 {
		return took
	}
	if latest := t.Version().At(took); before.Status.History[0].State == configv1.CompletedUpdate && (latest == nil || latest.Status.ObservedGeneration >= latest.Generation) {
		return took
	}
	wrote := t.Version().First(timeline.Span{From: from, To: t.End, Open: true}, func(cv *configv1.ClusterVersion) bool {
		return !equality.Semantic.DeepEqual(cv.Status, before.Status)
	})
	if wrote.IsZero() {
		return wrote
	}
	return timeline.Latest(took, wrote)
}
