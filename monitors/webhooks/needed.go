package webhooks

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Needed is a webhook that fails closed, and that an upgrade's own writes meet.
type Needed struct {
	Webhook
	Servers
	Writes []Write
}

// AllNeeded leaves out the webhooks that only their own operators' kinds meet, as most do.
func AllNeeded(t *timeline.Timeline, at time.Time) (needed []Needed) {
	var cluster *writers
	for _, w := range All(t, at) {
		if !w.FailsClosed {
			continue
		}
		if cluster == nil {
			cluster = writersAt(t, at)
		}
		if writes := cluster.meeting(w); len(writes) > 0 {
			needed = append(needed, Needed{Webhook: w, Servers: ServersOf(t, w, at), Writes: writes})
		}
	}
	return needed
}

// writers are the objects that an upgrade writes.
type writers struct {
	nodes      []*corev1.Node
	pods       []*corev1.Pod
	namespaces map[string]labels.Set
}

func writersAt(t *timeline.Timeline, at time.Time) *writers {
	w := &writers{nodes: timeline.At(at, t.Nodes.In("")), namespaces: map[string]labels.Set{}}
	w.namespaces[metav1.NamespaceSystem] = t.NamespaceLabels(metav1.NamespaceSystem, at)
	for _, pod := range timeline.At(at, t.Pods.All()) {
		if timeline.PodFinished(pod) || !timeline.Drainable(pod) {
			continue
		}
		w.pods = append(w.pods, pod)
		if w.namespaces[pod.Namespace] == nil {
			w.namespaces[pod.Namespace] = t.NamespaceLabels(pod.Namespace, at)
		}
	}
	return w
}

func (w *writers) meeting(hook Webhook) (writes []Write) {
	for _, write := range []Write{CreatePod, EvictPod, UpdateNode, UpdateLease, UpdateDeployment, UpdateDaemonSet, UpdateConfigMap} {
		if hook.Covers(write) && w.meet(hook, write) {
			writes = append(writes, write)
		}
	}
	return writes
}

func (w *writers) meet(hook Webhook, write Write) bool {
	switch write {
	case CreatePod:
		return slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return hook.Meets(write, w.namespaces[pod.Namespace], pod.Labels) })
	case EvictPod:
		// The object under admission is the Eviction, which has no labels.
		return slices.ContainsFunc(w.pods, func(pod *corev1.Pod) bool { return hook.Meets(write, w.namespaces[pod.Namespace], nil) })
	case UpdateNode:
		return slices.ContainsFunc(w.nodes, func(node *corev1.Node) bool { return hook.Meets(write, nil, node.Labels) })
	}
	for name, namespace := range w.namespaces {
		if timeline.Platform(name) && hook.Meets(write, namespace, nil) {
			return true
		}
	}
	return false
}
