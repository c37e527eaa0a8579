package components

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Component is one static pod, one kubelet or one add-on, in one window.
type Component struct {
	Name string
	// Node is empty for an add-on, and for a managed API server.
	Node string
	// Before and After are its versions. One is empty if it did not exist then, and lists several if its pods differ.
	Before, After string
	// Step runs from when the old version was taken out of service until the new one was in service.
	// It is zero if the version did not change, or if nothing shows when it did.
	Step timeline.Span
}

// Changed says whether it is on another version than it was.
func (c Component) Changed() bool { return c.Before != "" && c.After != "" && c.Before != c.After }

// Label is its name, with its node if it has one.
func (c Component) Label() string {
	if c.Node == "" {
		return c.Name
	}
	return c.Name + " on " + c.Node
}

// Measure lists the components in the order in which kubeadm upgrades them. A snapshot's have no version before.
func Measure(t *timeline.Timeline, window timeline.Span, interruptions []Interruption) (all []Component) {
	for _, name := range ControlPlane() {
		own := staticComponents(t, name, window, interruptions)
		if len(own) == 0 && name == APIServer {
			own = managedServer(t)
		}
		all = append(all, own...)
	}
	for _, name := range []string{DNS, Proxy} {
		all = append(all, addOn(t, name, window)...)
	}
	all = append(all, kubelets(t, window)...)
	if t.Snapshot() {
		for i := range all {
			all[i].Before = ""
			all[i].Step = timeline.Span{}
		}
	}
	return slices.DeleteFunc(all, func(c Component) bool { return c.Before == "" && c.After == "" })
}

// opening is the moment that shows the cluster as it was before. A window may begin before the first lists are in.
func opening(t *timeline.Timeline, window timeline.Span) time.Time {
	return timeline.Latest(window.From, t.ListedAt(kinds.Node), t.ListedAt(kinds.Pod), t.ListedAt(kinds.Deployment), t.ListedAt(kinds.DaemonSet), t.ListedAt(kinds.StatefulSet))
}

func staticComponents(t *timeline.Timeline, name string, window timeline.Span, interruptions []Interruption) (all []Component) {
	for _, series := range t.StaticPods {
		first := series.AtOrFirst(time.Time{})
		if first == nil || Of(first) != name {
			continue
		}
		c := Component{Name: name, Node: first.Spec.NodeName}
		if pod := series.At(opening(t, window)); pod != nil {
			c.Before = VersionOf(pod)
		}
		if pod := series.At(window.To); pod != nil {
			c.After = VersionOf(pod)
		}
		if c.Changed() {
			c.Step = staticStep(series, c, window, interruptions)
		}
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b Component) int { return strings.Compare(a.Node, b.Node) })
	return all
}

func staticStep(series *timeline.Series[corev1.Pod], c Component, window timeline.Span, interruptions []Interruption) timeline.Span {
	old := series.Spans(window.To, func(pod *corev1.Pod) bool { return VersionOf(pod) == c.Before && pod.DeletionTimestamp == nil })
	if len(old) == 0 {
		return timeline.Span{}
	}
	stopped := old[len(old)-1].To
	// The only API server cannot tell of a replacement until that is over.
	for _, interruption := range interruptions {
		if slices.Contains(interruption.Replaced, c.Name) {
			stopped = timeline.Earliest(stopped, interruption.From)
		}
	}
	ready := series.First(window, func(pod *corev1.Pod) bool { return VersionOf(pod) == c.After && timeline.PodReady(pod) })
	return stepBetween(stopped, ready, window)
}

// stepBetween is open if its end has not come.
func stepBetween(from, to time.Time, window timeline.Span) timeline.Span {
	switch {
	case from.IsZero():
		return timeline.Span{}
	case to.IsZero():
		return timeline.Span{From: from, To: window.To, Open: true}
	}
	return timeline.Span{From: from, To: to}
}

// managedServer is an API server that has no pod, and is known only by its own answers.
func managedServer(t *timeline.Timeline) []Component {
	if len(t.Servers) == 0 {
		return nil
	}
	first := *t.Servers[0].Object
	last := *t.Servers[len(t.Servers)-1].Object
	return []Component{{Name: APIServer, Before: joinVersions(first), After: joinVersions(last)}}
}

func joinVersions(versions []string) string {
	sorted := slices.Sorted(slices.Values(versions))
	return strings.Join(slices.Compact(sorted), " and ")
}

func addOn(t *timeline.Timeline, name string, window timeline.Span) []Component {
	versionsAt := func(at time.Time) string {
		var versions []string
		for _, pod := range Pods(t, name, at) {
			if version := VersionOf(pod); version != "" && pod.DeletionTimestamp == nil {
				versions = append(versions, version)
			}
		}
		return joinVersions(versions)
	}
	c := Component{Name: name, Before: versionsAt(opening(t, window)), After: versionsAt(window.To)}
	for _, series := range t.Workloads.In(Namespace) {
		old := series.At(opening(t, window))
		if old == nil || ofWorkload(series.Name) != name || !c.Changed() {
			continue
		}
		changed := series.First(window, func(w *timeline.Workload) bool { return w.Generation > old.Generation })
		rolledOut := series.First(window, func(w *timeline.Workload) bool { return w.Generation > old.Generation && w.RolledOut() })
		c.Step = stepBetween(changed, rolledOut, window)
	}
	return []Component{c}
}

func kubelets(t *timeline.Timeline, window timeline.Span) (all []Component) {
	for _, series := range t.Nodes.In("") {
		c := Component{Name: Kubelet, Node: series.Name}
		before := series.At(opening(t, window))
		if before != nil {
			c.Before = kubeletVersion(before)
		}
		if node := series.At(window.To); node != nil {
			c.After = kubeletVersion(node)
		}
		if c.Changed() {
			c.Step = kubeletStep(series, c.After, cordoned(before), window)
		}
		all = append(all, c)
	}
	return all
}

// kubeletStep takes in the node's drain, and lasts until the node can take pods again.
func kubeletStep(series *timeline.Series[corev1.Node], version string, cordonedBefore bool, window timeline.Span) timeline.Span {
	changed := series.First(window, func(node *corev1.Node) bool { return kubeletVersion(node) == version })
	began := changed
	if !cordonedBefore {
		began = timeline.Earliest(changed, series.Since(changed.Add(-time.Nanosecond), cordoned))
	}
	back := series.First(window, func(node *corev1.Node) bool {
		inService := !timeline.NodeUnready(node) && (cordonedBefore || !cordoned(node))
		return kubeletVersion(node) == version && inService
	})
	return stepBetween(began, back, window)
}

func kubeletVersion(node *corev1.Node) string { return node.Status.NodeInfo.KubeletVersion }

func cordoned(node *corev1.Node) bool { return node.Spec.Unschedulable }
