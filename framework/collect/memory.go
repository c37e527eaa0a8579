package collect

import (
	"crypto/sha256"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// memory is what a watcher keeps of an object, to tell whether it has changed. Pods and events are many, so it keeps little of those.
type memory interface {
	same(other memory) bool
	// recall gives enough of the object to record that it has gone.
	recall(uid types.UID) kinds.Object
}

func remember(object kinds.Object) memory {
	// Neither has a field that can fail to encode.
	switch o := object.(type) {
	case *corev1.Pod:
		encoded, _ := o.Marshal()
		return podDigest{namespace: o.Namespace, name: o.Name, digest: sha256.Sum256(encoded)}
	case *corev1.Event:
		encoded, _ := o.Marshal()
		return encodedEvent(encoded)
	}
	return wholeObject{object}
}

type wholeObject struct{ object kinds.Object }

func (m wholeObject) same(other memory) bool {
	return equality.Semantic.DeepEqual(m.object, other.(wholeObject).object)
}

func (m wholeObject) recall(types.UID) kinds.Object { return m.object }

type podDigest struct {
	namespace, name string
	digest          [sha256.Size]byte
}

func (m podDigest) same(other memory) bool { return m == other }

func (m podDigest) recall(uid types.UID) kinds.Object {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: m.namespace, Name: m.name, UID: uid}}
	pod.SetGroupVersionKind(kinds.Pod.GroupVersionKind)
	return pod
}

type encodedEvent string

func (m encodedEvent) same(other memory) bool { return m == other }

func (m encodedEvent) recall(types.UID) kinds.Object {
	event := &corev1.Event{}
	_ = event.Unmarshal([]byte(m)) // it cannot fail on what we made
	event.SetGroupVersionKind(kinds.Event.GroupVersionKind)
	return event
}
