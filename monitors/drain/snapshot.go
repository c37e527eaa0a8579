package drain

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// A snapshot of a plain cluster shows no eviction, and nothing in it says that a node is being drained.

// presumedDrain takes a cordon for a drain if an upgrade is under way, and either no other node is cordoned or a PDB holds a pod for good.
func presumedDrain(t *timeline.Timeline, node string, cordon timeline.Span) bool {
	remaining := Remaining(t, node, t.End)
	if len(remaining) == 0 || !components.Mixed(t) || components.Predates(t, cordon.From) {
		return false
	}
	othersCordoned := slices.ContainsFunc(timeline.At(t.End, t.Nodes.In("")), func(other *corev1.Node) bool {
		return other.Name != node && other.Spec.Unschedulable
	})
	return !othersCordoned || slices.ContainsFunc(remaining, func(pod Pod) bool { return pod.Hold(t, t.End) >= Impossible })
}

// Blocked says whether a pod holds a drain up at the end of a timeline, in a way that has gone on for too long or cannot lift by itself.
func (p Pod) Blocked(t *timeline.Timeline, tooLong time.Duration) bool {
	if p.DeletionTimestamp != nil {
		// Its time is the end of the grace period.
		return t.End.Sub(p.DeletionTimestamp.Time) >= tooLong
	}
	hold := p.Hold(t, t.End)
	if hold != Exhausted {
		return hold >= Impossible
	}
	return slices.ContainsFunc(t.PodsOf(p.Budgets[0], t.End), func(peer *corev1.Pod) bool {
		if !components.Awaited(peer) {
			return false
		}
		return components.Failing(peer, t.End) || t.End.Sub(components.UnreadySince(peer)) >= tooLong
	})
}
