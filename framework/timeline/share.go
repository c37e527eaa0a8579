package timeline

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// The versions of nodes and workloads are read too often to be packed, so they share what is equal.

func (t *Timeline) addNode(node *corev1.Node, deleted bool) {
	if before := t.Nodes.Series("", node.Name).At(t.End); before != nil {
		// The collector still reads the node that it gave us.
		node = new(*node)
		if maps.Equal(before.Labels, node.Labels) {
			node.Labels = before.Labels
		}
		if maps.Equal(before.Annotations, node.Annotations) {
			node.Annotations = before.Annotations
		}
		if slices.EqualFunc(before.Status.Conditions, node.Status.Conditions, sameNodeCondition) {
			node.Status.Conditions = before.Status.Conditions
		}
		if before.Status.NodeInfo == node.Status.NodeInfo {
			node.Status.NodeInfo = before.Status.NodeInfo
		}
	}
	put(&t.Nodes, node, node, t.End, deleted)
}

func sameNodeCondition(a, b corev1.NodeCondition) bool {
	return a.Type == b.Type && a.Status == b.Status && a.Reason == b.Reason && a.Message == b.Message &&
		a.LastTransitionTime.Equal(&b.LastTransitionTime) && a.LastHeartbeatTime.Equal(&b.LastHeartbeatTime)
}

// addWorkload looks a little way back, since a workload goes round a few states as its pods are evicted and return.
func (t *Timeline) addWorkload(w *Workload, deleted bool) {
	const lookBack = 16
	changes := t.Workloads.Series(w.Namespace, w.Key()).Changes
	for i := len(changes) - 1; i >= max(0, len(changes)-lookBack); i-- {
		if *changes[i].Object == *w {
			if i == len(changes)-1 && changes[i].Deleted == deleted {
				return
			}
			w = changes[i].Object
			break
		}
	}
	t.Workloads.add(w.Namespace, w.Key(), Change[Workload]{Time: t.End, Object: w, Deleted: deleted})
}
