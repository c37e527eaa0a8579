package timeline

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Pods are most of a large cluster's recording, so only the versions that a rule can tell apart are kept, and they share what is equal.

// briefly is how long a pod's containers may run unready for that to be an ordinary start.
const briefly = time.Minute

type podIndex struct {
	on   map[string][]*Series[corev1.Pod]
	left map[string][]Departure
	// sibling is the latest pod of each namespace and generateName, unless that has been packed.
	sibling map[[2]string]*corev1.Pod
}

// addPod takes the pod over, and may change it.
func (t *Timeline) addPod(pod *corev1.Pod, deleted bool) {
	series := t.Pods.Series(pod.Namespace, pod.Name)
	before := series.At(t.End)
	if before != nil && before.UID != pod.UID {
		before = nil
	}
	switch {
	case deleted && before == nil && len(series.Changes) > 0:
		return // it has gone already
	case deleted && before != nil:
		t.depart(series, before)
		return
	case before != nil && before.DeletionTimestamp != nil && slices.Equal(before.Finalizers, pod.Finalizers) && ptr.Equal(before.DeletionGracePeriodSeconds, pod.DeletionGracePeriodSeconds):
		return
	}
	t.pods.share(pod, before)
	series = put(&t.Pods, pod, pod, t.End, deleted)
	added := &series.Changes[len(series.Changes)-1]
	added.settled = settled(pod)
	added.daemon = strings.HasPrefix(WorkloadOf(pod), "DaemonSet/")
	t.noteStatic(series, pod)
	if before == nil || !maps.Equal(before.Labels, pod.Labels) {
		t.selection.addPod(series, pod)
	}
	if node := pod.Spec.NodeName; node != "" && (before == nil || before.Spec.NodeName != node) {
		if i, known := slices.BinarySearchFunc(t.pods.on[node], series, compareSeries); !known {
			t.pods.on[node] = slices.Insert(t.pods.on[node], i, series)
		}
	}
	t.noteRestarts(series)
	if before != nil && PodReady(pod) && !PodReady(before) {
		forgetStart(series)
	}
	// Rules seldom look at healthy pods, but for those of kube-system. A snapshot's are still to be given a past.
	if (PodReady(pod) || PodFinished(pod)) && t.Watched() {
		packPods(series, pod.Namespace != metav1.NamespaceSystem)
		delete(t.pods.sibling, familyOf(pod))
	}
}

// Settled says whether a pod is known, without unpacking it, to have had all its containers ready and none waiting at a time.
func Settled(series *Series[corev1.Pod], at time.Time) bool {
	i := series.index(at)
	return i >= 0 && series.Changes[i].settled
}

// SettledDaemon is Settled for the pod of a DaemonSet, and false for any other.
func SettledDaemon(series *Series[corev1.Pod], at time.Time) bool {
	return Settled(series, at) && series.Changes[series.index(at)].daemon
}

func settled(pod *corev1.Pod) bool {
	unsettled := func(c corev1.ContainerStatus) bool { return !c.Ready || c.State.Waiting != nil }
	return PodReady(pod) && !slices.ContainsFunc(Containers(pod), unsettled)
}

// Departure is a pod's going away from its node.
type Departure struct {
	Time time.Time
	// Arrived is when it was first on the node, and Evicted when it was told to go.
	Arrived, Evicted time.Time
	// Drained is false for a pod that a drain leaves alone.
	Drained bool
}

func (t *Timeline) depart(series *Series[corev1.Pod], pod *corev1.Pod) {
	node := pod.Spec.NodeName
	left := Departure{Time: t.End, Drained: Drainable(pod), Arrived: series.Since(t.End, func(p *corev1.Pod) bool { return p.UID == pod.UID && p.Spec.NodeName == node })}
	if left.Arrived.Equal(series.Changes[0].Time) {
		left.Arrived = Earliest(left.Arrived, pod.CreationTimestamp.Time) // it may be older than the recording
	}
	left.Evicted = Earliest(series.Since(t.End, func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil }), t.End)
	t.pods.left[node] = append(t.pods.left[node], left)
	packPods(put(&t.Pods, pod, pod, t.End, true), true)
}

// packPods packs the earlier versions, and perhaps the latest. The cluster-version operator's few pods are read in every round, and stay as they are.
func packPods(series *Series[corev1.Pod], latest bool) {
	if series.Namespace == "openshift-cluster-version" {
		return
	}
	for i := range series.Changes {
		if change := &series.Changes[i]; change.Deleted {
			change.Object = nil
		} else if latest || i < len(series.Changes)-1 {
			change.pack()
		}
	}
	compress(series.Changes)
	// Few pods change again, so a short history keeps no room to grow.
	if len(series.Changes) < cap(series.Changes) && len(series.Changes) <= compressedTogether {
		series.Changes = append(make([]Change[corev1.Pod], 0, len(series.Changes)), series.Changes...)
	}
}

func familyOf(pod *corev1.Pod) [2]string { return [2]string{pod.Namespace, pod.GenerateName} }

func (p podIndex) share(pod, before *corev1.Pod) {
	family := familyOf(pod)
	if like := cmp.Or(before, p.sibling[family]); like != nil {
		if maps.Equal(like.Labels, pod.Labels) {
			pod.Labels = like.Labels
		}
		if maps.Equal(like.Annotations, pod.Annotations) {
			pod.Annotations = like.Annotations
		}
		if maps.Equal(like.Spec.NodeSelector, pod.Spec.NodeSelector) {
			pod.Spec.NodeSelector = like.Spec.NodeSelector
		}
		if slices.EqualFunc(like.Spec.Containers, pod.Spec.Containers, sameContainer) {
			pod.Spec.Containers = like.Spec.Containers
		}
	}
	p.sibling[family] = pod
}

// sameContainer compares all that a recorded container has.
func sameContainer(a, b corev1.Container) bool {
	sameRequests := maps.EqualFunc(a.Resources.Requests, b.Resources.Requests, resource.Quantity.Equal)
	return a.Name == b.Name && a.Image == b.Image && sameRequests && slices.Equal(a.Ports, b.Ports) && ptr.Equal(a.RestartPolicy, b.RestartPolicy)
}

// forgetStart leaves one version for all of an uneventful start, once the pod is ready.
func forgetStart(series *Series[corev1.Pod]) {
	changes := series.Changes
	ready := len(series.Changes) - 1
	follows := func(i int) bool {
		return i > 0 && !changes[i-1].Deleted && changes[i-1].object().UID == changes[ready].Object.UID
	}
	first := ready
	for follows(first) && starting(changes[first-1].object(), changes[first].Time.Sub(changes[first-1].Time)) {
		first--
	}
	if follows(first) {
		return // it has been ready before, or has had trouble
	}
	if first+1 < ready && changes[first].object().Spec.NodeName == "" {
		if changes[first+1].Time.Sub(changes[first].Time) < time.Second {
			changes[first].Object = changes[first+1].object()
			changes[first].packed = packing{}
		} else {
			first++
		}
	}
	if first+1 < ready {
		series.Changes = slices.Concat(changes[:first+1], changes[ready:])
	}
}

func starting(pod *corev1.Pod, lasted time.Duration) bool {
	return !PodReady(pod) && (pod.Status.Phase == corev1.PodPending || lasted < briefly) && PodCondition(pod, corev1.PodScheduled).Status != corev1.ConditionFalse &&
		!slices.ContainsFunc(Containers(pod), func(c corev1.ContainerStatus) bool {
			waiting := c.State.Waiting
			return c.RestartCount > 0 || (waiting != nil && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing")
		})
}

// EverOn lists the pods that were on a node at some time.
func (t *Timeline) EverOn(node string) []*Series[corev1.Pod] { return t.pods.on[node] }

// Departures lists those from a node in a span.
func (t *Timeline) Departures(node string, span Span) []Departure {
	all := t.pods.left[node]
	all = all[sort.Search(len(all), func(i int) bool { return !all[i].Time.Before(span.From) }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Time.After(span.To) })]
}

// Hosts names the nodes that have had a pod, whether or not nodes were collected.
func (t *Timeline) Hosts() []string { return slices.Sorted(maps.Keys(t.pods.on)) }

// PodsOfWorkload lists those that a workload controls at a time. It looks only at pods whose names begin with the workload's.
func (t *Timeline) PodsOfWorkload(namespace, key string, at time.Time) (pods []*corev1.Pod) {
	// The API server cuts a long name short before it adds a suffix.
	const mostKept = 58
	_, name, _ := strings.Cut(key, "/")
	prefix := name[:min(len(name), mostKept)]
	all := t.Pods.In(namespace)
	first := sort.Search(len(all), func(i int) bool { return all[i].Name >= prefix })
	for _, series := range all[first:] {
		if !strings.HasPrefix(series.Name, prefix) {
			break
		}
		if pod := series.At(at); pod != nil && WorkloadOf(pod) == key {
			pods = append(pods, pod)
		}
	}
	return pods
}
