package machineconfig

import (
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func TestRestoreLiftsOnlyTheLabsOwnCordon(t *testing.T) {
	for drain, staysCordoned := range map[string]bool{"drain-next": false, "uncordon-first": true} {
		node := &corev1.Node{Spec: corev1.NodeSpec{Unschedulable: true}}
		node.Annotations = labels.Merge(Annotations("worker"), map[string]string{desiredDrain: drain, "theirs": "kept"})
		if Restore(node); node.Spec.Unschedulable != staysCordoned || !maps.Equal(node.Annotations, map[string]string{"theirs": "kept"}) {
			t.Errorf("%s: %+v", drain, node)
		}
	}
}
