package timeline

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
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
		if maps.EqualFunc(before.Status.Allocatable, node.Status.Allocatable, resource.Quantity.Equal) {
			node.Status.Allocatable = before.Status.Allocatable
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
	series := t.Workloads.Series(w.Namespace, w.Key())
	changes := series.Changes
	if before := series.At(t.End); before != nil {
		if before.Generation == w.Generation {
			w.Template = before.Template
		}
		if before.Available > 0 && w.Available == 0 && !deleted {
			t.noteEmptied(series)
		}
	}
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

func (t *Timeline) noteEmptied(series *Series[Workload]) {
	if i, known := slices.BinarySearchFunc(t.Emptied, series, compareSeries); !known {
		t.Emptied = slices.Insert(t.Emptied, i, series)
	}
}
