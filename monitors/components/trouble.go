package components

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Kind is a way in which a plain cluster is not at rest.
type Kind int

// The kinds. Each says what a Trouble's Name names.
const (
	StaticPod Kind = iota // a static pod is not ready, or has gone
	AddOn                 // a workload of kube-system, by its key, is short of pods or has not rolled out
	Unready               // a node is not ready
	Silent                // a node reads Ready, but its kubelet does not renew its Lease
	Cordoned              // a node is cordoned
)

// Trouble is the times in which one thing was not as it should be after an upgrade.
type Trouble struct {
	Kind Kind
	Name string
	// Spans are in order, and there is at least one.
	Spans []timeline.Span
	// Older is set when it was so before the upgrade, and has become no worse.
	Older bool
}

// Last is its latest span.
func (t Trouble) Last() timeline.Span { return t.Spans[len(t.Spans)-1] }

// Ongoing is its latest span, left open also if it has only just ended.
func (t Trouble) Ongoing() timeline.Span {
	return timeline.Span{From: t.Last().From, To: t.Last().Last(), Open: true}
}

// Troubles finds all that were seen in a window.
func Troubles(t *timeline.Timeline, window timeline.Span, interruptions []Interruption) []Trouble {
	before := opening(t, window)
	all := slices.Concat(staticTroubles(t, before), addOnTroubles(t, before), nodeTroubles(t, before), silentNodes(t, interruptions))
	return slices.DeleteFunc(all, func(trouble Trouble) bool { return len(trouble.Spans) == 0 })
}

// standing says whether the last of some spans began no later than a time, and goes on.
func standing(spans []timeline.Span, since time.Time) bool {
	if len(spans) == 0 {
		return false
	}
	last := spans[len(spans)-1]
	return last.Open && !last.From.After(since)
}

func staticTroubles(t *timeline.Timeline, before time.Time) (all []Trouble) {
	for _, series := range t.StaticPods {
		first := series.AtOrFirst(time.Time{})
		if first == nil || leaving(t, first.Spec.NodeName) {
			continue
		}
		serving := series.Spans(t.End, func(pod *corev1.Pod) bool { return timeline.PodReady(pod) && pod.DeletionTimestamp == nil })
		trouble := Trouble{Kind: StaticPod, Name: series.Name, Spans: otherTimes(series.Changes[0].Time, t.End, serving)}
		switch {
		case slices.Contains(ControlPlane(), Of(first)):
			// No cluster is healthy without these, whenever they broke.
		case series.At(t.End) == nil:
			continue // an upgrade may remove a manifest of the user's own
		case t.Snapshot():
			trouble.Older = len(trouble.Spans) > 0 && Predates(t, trouble.Last().From)
		default:
			trouble.Older = standing(trouble.Spans, before)
		}
		all = append(all, trouble)
	}
	return append(all, absentFromSnapshot(t)...)
}

// otherTimes are those between from and end that some spans do not cover.
func otherTimes(from, end time.Time, spans []timeline.Span) (others []timeline.Span) {
	for _, span := range spans {
		if span.From.After(from) {
			others = append(others, timeline.Span{From: from, To: span.From})
		}
		if span.Open {
			return others
		}
		from = span.To
	}
	return append(others, timeline.Span{From: from, To: end, Open: true})
}

// absentFromSnapshot finds a scheduler or a controller manager that has no pod beside the API server's. Its Lease says since when.
func absentFromSnapshot(t *timeline.Timeline) (all []Trouble) {
	if !t.Snapshot() || !t.HasAllIn(kinds.Pod, Namespace) {
		return nil
	}
	servers := Pods(t, APIServer, t.End)
	for _, name := range []string{ControllerManager, Scheduler} {
		if len(servers) == 0 || len(Pods(t, name, t.End)) > 0 {
			continue
		}
		since := t.End
		if lease := t.Leases.Series(Namespace, name).At(t.End); lease != nil && lease.Spec.RenewTime != nil {
			since = timeline.Earliest(since, lease.Spec.RenewTime.UTC())
		}
		all = append(all, Trouble{Kind: StaticPod, Name: name + "-" + servers[0].Spec.NodeName, Spans: []timeline.Span{{From: since, To: t.End, Open: true}}})
	}
	return all
}

// unsettled leaves out the old pods of a workload that its controller does not replace by itself.
func unsettled(w *timeline.Workload) bool {
	if w.Manual {
		return w.Available < w.Wanted
	}
	return !w.RolledOut()
}

func addOnTroubles(t *timeline.Timeline, before time.Time) (all []Trouble) {
	if t.Snapshot() {
		return addOnTroublesOfSnapshot(t)
	}
	for _, series := range t.Workloads.In(Namespace) {
		trouble := Trouble{Kind: AddOn, Name: series.Name, Spans: series.Spans(t.End, unsettled)}
		then := series.At(before)
		now := series.At(t.End)
		if then != nil && now != nil && len(trouble.Spans) > 0 && trouble.Last().Open {
			// A pod in a crash loop may be ready for a moment each time.
			failedThen := slices.ContainsFunc(AwaitedPods(t, series.Name, before), func(pod *corev1.Pod) bool { return Failing(pod, before) })
			noWorse := now.Wanted-now.Available <= then.Wanted-then.Available
			trouble.Older = noWorse && (failedThen || standing(trouble.Spans, before))
		}
		all = append(all, trouble)
	}
	return all
}

// addOnTroublesOfSnapshot dates each by its pods, which also stand in for workloads that were not collected.
func addOnTroublesOfSnapshot(t *timeline.Timeline) (all []Trouble) {
	since := map[string]time.Time{}
	for _, w := range timeline.At(t.End, t.Workloads.In(Namespace)) {
		if unsettled(w) {
			since[w.Key()] = t.End
		}
	}
	for _, pod := range timeline.At(t.End, t.Pods.In(Namespace)) {
		if key := timeline.WorkloadOf(pod); key != "" && Awaited(pod) {
			since[key] = timeline.Earliest(since[key], UnreadySince(pod), t.End)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(since)) {
		// No cluster works without kube-proxy or DNS, whenever they broke.
		older := ofWorkload(key) == "" && Predates(t, since[key])
		all = append(all, Trouble{Kind: AddOn, Name: key, Spans: []timeline.Span{{From: since[key], To: t.End, Open: true}}, Older: older})
	}
	return all
}

func nodeTroubles(t *timeline.Timeline, before time.Time) (all []Trouble) {
	for _, series := range t.Nodes.In("") {
		if leaving(t, series.Name) {
			continue
		}
		unready := Trouble{Kind: Unready, Name: series.Name, Spans: series.Spans(t.End, timeline.NodeUnready)}
		cordon := Trouble{Kind: Cordoned, Name: series.Name, Spans: series.Spans(t.End, cordoned)}
		if !t.Snapshot() {
			unready.Older = standing(unready.Spans, before)
			then := series.At(before)
			cordon.Older = then != nil && cordoned(then)
		}
		all = append(all, unready, cordon)
	}
	return all
}

// leaving says whether a node has left the cluster, or is being removed from it.
func leaving(t *timeline.Timeline, name string) bool {
	node := t.Nodes.Series("", name).At(t.End)
	if node == nil {
		return t.HasAll(kinds.Node)
	}
	scaledDown := slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return slices.Contains([]string{"ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted", "karpenter.sh/disruption"}, taint.Key)
	})
	return scaledDown || node.DeletionTimestamp != nil
}
