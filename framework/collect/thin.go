package collect

import (
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// fewRepeats is a count that no budget for an event's repeats is under.
const fewRepeats = 5

// routine is true of the events that every pod has as it starts and stops, which no rule reads.
func routine(object kinds.Object) bool {
	event, ok := object.(*corev1.Event)
	return ok && event.Type == corev1.EventTypeNormal && timeline.EventCount(event) < fewRepeats &&
		slices.Contains([]string{"Pod", "ReplicaSet", "Deployment", "DaemonSet", "StatefulSet", "Job"}, event.InvolvedObject.Kind)
}

// heartbeat says whether a change is only a lease's renewal on time. Those of the two leases that rules time are not thinned out.
func heartbeat(before, after kinds.Object) bool {
	was, _ := before.(*coordinationv1.Lease)
	is, _ := after.(*coordinationv1.Lease)
	if was == nil || is == nil || was.Spec.RenewTime == nil || is.Spec.RenewTime == nil {
		return false
	}
	if slices.Contains(kinds.TimedLeases, [2]string{is.Namespace, is.Name}) {
		return false
	}
	renewed := was.Spec
	renewed.RenewTime = is.Spec.RenewTime
	return equality.Semantic.DeepEqual(renewed, is.Spec) && is.Spec.RenewTime.Sub(was.Spec.RenewTime.Time) < overdue(was)
}

// overdue is the time between two renewals that is a gap.
func overdue(lease *coordinationv1.Lease) time.Duration {
	return min(time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 30))*time.Second/2, 2*time.Minute)
}

// release records a renewal that was held back, since it turns out to be the last before a gap or another change.
func (w *watcher) release(uid types.UID) {
	if _, held := w.held[uid]; held {
		delete(w.held, uid)
		w.out.Append(recording.Entry{Type: recording.TypeModified, Object: w.known[uid].recall(uid)})
	}
}

// releaseOverdue releases those that have had no successor in time, or all.
func (w *watcher) releaseOverdue(all bool) {
	for uid, since := range w.held {
		if all || time.Since(since) >= overdue(w.known[uid].recall(uid).(*coordinationv1.Lease)) {
			w.release(uid)
		}
	}
}
