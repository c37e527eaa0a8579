package timeline

import (
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
)

// snapshotHops gives history[0] or, once that has completed, a request that stands unaccepted.
func (t *Timeline) snapshotHops() []Hop {
	cv := t.Version().At(t.End)
	if cv == nil || len(cv.Status.History) == 0 {
		return nil
	}
	history := cv.Status.History
	want := wanted(cv)
	hop := Hop{RequestUnseen: true, Estimated: true}
	switch {
	case history[0].State == configv1.CompletedUpdate && want.Release != (Release{}) && !want.reached(cv):
		hop.From = current(cv)
		hop.To = want.Release
		hop.Generation = cv.Generation
		hop.Requested = t.requestTime(cv)
		hop.Undated = hop.Requested.IsZero()
		hop.Requested = Earliest(hop.Requested, t.End)
	case len(history) < 2:
		return nil
	default:
		hop.From = releaseOf(history[1])
		hop.To = current(cv)
		hop.Accepted = Earliest(history[0].StartedTime.UTC(), t.End)
		hop.Requested = hop.Accepted
		if history[0].State == configv1.CompletedUpdate {
			hop.Completed = t.End
			if history[0].CompletionTime != nil {
				hop.Completed = Earliest(history[0].CompletionTime.UTC(), t.End)
			}
		}
	}
	hop.Window = Span{From: hop.Requested, To: t.End, Open: true}
	return []Hop{hop}
}

// requestTime is when a request is first known to have stood, or zero.
func (t *Timeline) requestTime(cv *configv1.ClusterVersion) (at time.Time) {
	for _, entry := range cv.ManagedFields {
		if entry.Time != nil {
			at = Latest(at, entry.Time.UTC())
		}
	}
	if !at.IsZero() {
		return at
	}
	for _, c := range cv.Status.Conditions {
		refused := c.Type == "ReleaseAccepted" && c.Status == configv1.ConditionFalse
		invalid := c.Type == "Invalid" && c.Status == configv1.ConditionTrue
		if refused || invalid {
			at = Earliest(at, c.LastTransitionTime.UTC())
		}
	}
	want := wanted(cv)
	for _, pod := range At(t.End, t.Pods.In("openshift-cluster-version")) {
		if strings.HasPrefix(pod.Name, "version-") && len(pod.Spec.Containers) > 0 && want.Is(Release{Image: pod.Spec.Containers[0].Image}) {
			at = Earliest(at, pod.CreationTimestamp.UTC())
		}
	}
	return at
}
