package collect

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

func TestAMemoryTellsAChangeAndNamesWhatHasGone(t *testing.T) {
	name := metav1.ObjectMeta{Namespace: "shop", Name: "till", UID: "1"}
	for kind, object := range map[*kinds.Kind]kinds.Object{
		kinds.Pod:   &corev1.Pod{ObjectMeta: name},
		kinds.Event: &corev1.Event{ObjectMeta: name, Count: 7},
		kinds.Node:  &corev1.Node{ObjectMeta: name},
	} {
		known := remember(kind.Redact(object))
		if !known.same(remember(kind.Redact(object))) {
			t.Errorf("a %s differs from itself", kind.Kind)
		}
		object.SetLabels(map[string]string{"app": "till"})
		if known.same(remember(kind.Redact(object))) {
			t.Errorf("a %s with a new label is taken for the same", kind.Kind)
		}

		gone := known.recall("1")
		if gone.GetName() != "till" || gone.GetNamespace() != "shop" || gone.GetObjectKind().GroupVersionKind() != kind.GroupVersionKind {
			t.Errorf("a %s is recalled as %+v", kind.Kind, gone)
		}
		// Repeats are counted to an event's last line.
		if event, isEvent := gone.(*corev1.Event); isEvent && event.Count != 7 {
			t.Errorf("an event is recalled with the count %d", event.Count)
		}
	}
}
