package components

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// LeaseDuration is how long a node's Lease holds. A kubelet renews it four times in that.
func LeaseDuration(t *timeline.Timeline, node string) time.Duration {
	const kubeletDefault = 40
	seconds := int32(kubeletDefault)
	if lease := t.Leases.Series(corev1.NamespaceNodeLease, node).At(t.End); lease != nil {
		seconds = ptr.Deref(lease.Spec.LeaseDurationSeconds, kubeletDefault)
	}
	return time.Duration(seconds) * time.Second
}

// silentNodes finds the kubelets that have not been heard from since the upgrade command ended, or not lately.
// A node with a dead kubelet reads Ready for 50 s, and for good if the controller manager is down too.
func silentNodes(t *timeline.Timeline, interruptions []Interruption) (all []Trouble) {
	if !t.Command.Exited() {
		return nil
	}
	for _, series := range t.Leases.In(corev1.NamespaceNodeLease) {
		if leaving(t, series.Name) || timeline.NodeUnready(t.Nodes.Series("", series.Name).At(t.End)) {
			continue
		}
		heard := renewals(series, LeaseDuration(t, series.Name)/2, t.End)
		// Nothing can be renewed while the API is away.
		for _, interruption := range interruptions {
			heard = append(heard, interruption.Span)
		}
		window := timeline.Span{From: t.Command.Ended, To: t.End, Open: true}
		silences := otherTimes(window.From, window.To, timeline.Merge(timeline.Within(window, heard)))
		all = append(all, Trouble{Kind: Silent, Name: series.Name, Spans: silences})
	}
	return all
}

// renewals are the times for which a renewal that we saw happen vouches. The Lease's own time is not
// compared with ours, since the node's clock may differ.
func renewals(series *timeline.Series[coordinationv1.Lease], vouches time.Duration, end time.Time) (spans []timeline.Span) {
	for i := 1; i < len(series.Changes); i++ {
		change := series.Changes[i]
		if change.Object.Spec.RenewTime.Equal(series.Changes[i-1].Object.Spec.RenewTime) {
			continue
		}
		until := change.Time.Add(vouches)
		spans = append(spans, timeline.Span{From: change.Time, To: timeline.Earliest(until, end), Open: until.After(end)})
	}
	return spans
}
