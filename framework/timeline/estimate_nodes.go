package timeline

import (
	"maps"
	"slices"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// cordons are the times at which events last say that a node was cordoned.
func (e estimator) cordons() map[string]time.Time {
	cordons := map[string]time.Time{}
	for _, event := range At(e.End, e.Events.All()) {
		if about := event.InvolvedObject; about.Kind == "Node" && slices.Contains([]string{"Cordon", "Drain", "NodeNotSchedulable"}, event.Reason) {
			cordons[about.Name] = Latest(cordons[about.Name], kinds.EventTime(event))
		}
	}
	return cordons
}

// turns are when each pool, known by its config, last had room for another node: when it
// began, or its latest node came back. A pool whose updated nodes were not all seen to reboot has none.
func (e estimator) turns() map[string]time.Time {
	turns := map[string]time.Time{}
	for _, pool := range At(e.End, e.Pools.In("")) {
		i := slices.IndexFunc(pool.Status.Conditions, func(c mcfgv1.MachineConfigPoolCondition) bool {
			return c.Type == mcfgv1.MachineConfigPoolUpdating && c.Status == corev1.ConditionTrue
		})
		if i < 0 {
			continue
		}
		config := pool.Spec.Configuration.Name
		began := Latest(pool.Status.Conditions[i].LastTransitionTime.Time, e.undated)
		turn := began
		rebooted := int32(0)
		for _, node := range At(e.End, e.Nodes.In("")) {
			if back := NodeReadiness(node).LastTransitionTime.Time; node.Annotations[kinds.MachineConfigPrefix+"currentConfig"] == config && back.After(began) {
				turn = Latest(turn, back)
				rebooted++
			}
		}
		if rebooted >= pool.Status.UpdatedMachineCount {
			turns[config] = turn
		}
	}
	return turns
}

const (
	// A node is marked as having failed to drain after an hour, or in old releases after five tries.
	drainPatience, fiveTries = time.Hour, 10 * time.Minute
	// joining is how soon after its creation a node that has never been ready says so.
	joining = 5 * time.Second
)

func (e estimator) node(cordons, turns map[string]time.Time) func(*corev1.Node) (time.Time, []onset[corev1.Node]) {
	return func(node *corev1.Node) (created time.Time, onsets []onset[corev1.Node]) {
		ready := NodeReadiness(node)
		if NodeUnready(node) && ready.LastTransitionTime.After(node.CreationTimestamp.Add(joining)) {
			onsets = append(onsets, onset[corev1.Node]{ready.LastTransitionTime.Time, func(n *corev1.Node) {
				n.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
			}})
		}
		return node.CreationTimestamp.Time, append(onsets, onset[corev1.Node]{e.updateStart(node, cordons[node.Name], turns[node.Annotations[kinds.MachineConfigPrefix+"desiredConfig"]]), func(n *corev1.Node) {
			current := n.Annotations[kinds.MachineConfigPrefix+"currentConfig"]
			maps.DeleteFunc(n.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, kinds.MachineConfigPrefix) })
			n.Spec.Unschedulable = false
			if current != "" {
				n.Annotations[kinds.MachineConfigPrefix+"currentConfig"] = current
				n.Annotations[kinds.MachineConfigPrefix+"desiredConfig"] = current
			}
		}})
	}
}

// updateStart is when a node was cordoned or picked for its update. With no evidence it is now, so that no drain is called slow on a guess.
func (e estimator) updateStart(node *corev1.Node, cordoned, turn time.Time) time.Time {
	if cordoned.Before(e.undated) && !e.Plain() {
		cordoned = time.Time{} // an earlier upgrade's
	}
	for _, taint := range node.Spec.Taints {
		if taint.Key == corev1.TaintNodeUnschedulable && taint.TimeAdded != nil {
			cordoned = taint.TimeAdded.Time
		}
	}
	switch state, reason := node.Annotations[kinds.MachineConfigPrefix+"state"], node.Annotations[kinds.MachineConfigPrefix+"reason"]; {
	case !cordoned.IsZero() && node.Spec.Unschedulable:
		return cordoned
	case state == "Degraded" && messages.DrainFailedFiveTimes(reason):
		return Earliest(turn, Latest(e.undated, e.End.Add(-fiveTries)))
	case state == "Degraded" && messages.DrainFailed(reason):
		return Earliest(turn, Latest(e.undated, e.End.Add(-drainPatience)))
	case state == "Degraded" || state == "Unreconcilable":
		return e.undated
	case NodeUnready(node):
		return NodeReadiness(node).LastTransitionTime.Time
	case state == "Working":
		return Earliest(turn, e.End)
	}
	return e.End
}
