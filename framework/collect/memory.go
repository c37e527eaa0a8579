package collect

import (
	"crypto/sha256"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// memory is what a watcher keeps of an object, to tell whether it has changed. Of a pod that is only a name and a digest.
type memory struct {
	object kinds.Object
	pod    types.NamespacedName
	digest [sha256.Size]byte
}

func remember(object kinds.Object) memory {
	pod, isPod := object.(*corev1.Pod)
	if !isPod {
		return memory{object: object}
	}
	encoded, _ := pod.Marshal() // it has no field that can fail
	return memory{pod: types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name}, digest: sha256.Sum256(encoded)}
}

// recall gives enough of the object to record that it has gone.
func (m memory) recall(uid types.UID) kinds.Object {
	if m.object != nil {
		return m.object
	}
	return &corev1.Pod{TypeMeta: metav1.TypeMeta{Kind: "Pod", APIVersion: "v1"}, ObjectMeta: metav1.ObjectMeta{Namespace: m.pod.Namespace, Name: m.pod.Name, UID: uid}}
}
