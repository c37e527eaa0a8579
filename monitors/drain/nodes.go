// Package drain measures what happens to nodes and pools, and what holds a drain up.
package drain

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// Annotation reads one of the machine-config operator's annotations by its short name.
func Annotation(node *corev1.Node, name string) string {
	// Every round asks this of every node many times. A key that is joined with + would be allocated each time.
	var key [128]byte
	return node.Annotations[string(append(append(key[:0], kinds.MachineConfigPrefix...), name...))]
}

// Managed says whether the machine-config operator updates the node.
func Managed(node *corev1.Node) bool { return Annotation(node, "currentConfig") != "" }

// Updating says whether the node has been picked for an update and is not done.
// Without a machine-config operator, a cordon is the only sign.
func Updating(node *corev1.Node) bool {
	if !Managed(node) {
		return node.Spec.Unschedulable
	}
	return Annotation(node, "desiredConfig") != Annotation(node, "currentConfig") ||
		Annotation(node, "desiredImage") != Annotation(node, "currentImage") || Annotation(node, "state") == "Working"
}

// Draining says whether the machine-config operator is draining the node. Before 4.11 it does
// not say, and nor does kubectl, so there a cordoned, ready node that is updating counts.
func Draining(node *corev1.Node) bool {
	if desired := Annotation(node, "desiredDrain"); desired != "" {
		return strings.HasPrefix(desired, "drain-") && desired != Annotation(node, "lastAppliedDrain")
	}
	// One whose update has failed stays cordoned too.
	failedOtherwise := Annotation(node, "state") == "Degraded" && !messages.DrainFailed(Annotation(node, "reason"))
	return Updating(node) && node.Spec.Unschedulable && !timeline.NodeUnready(node) && !failedOtherwise
}

// MarkOutlivesDrain says whether a node is still marked as having failed to drain, although its drain has ended.
func MarkOutlivesDrain(node *corev1.Node) bool {
	return markedUndrained(node) && Annotation(node, "desiredDrain") != "" && !Draining(node)
}

func markedUndrained(node *corev1.Node) bool {
	return Annotation(node, "state") == "Degraded" && messages.DrainFailed(Annotation(node, "reason"))
}

// Node is one node in one window.
type Node struct {
	Name    string
	Managed bool
	Drains  []timeline.Span
	// Reboots are its times unready that began while it was being updated.
	Reboots []timeline.Span
	// Lapses are its other times unready.
	Lapses []timeline.Span
	// MasterUpdates are its times being updated, if it is of the control plane.
	MasterUpdates []timeline.Span
}

// Nodes measures every node.
func Nodes(t *timeline.Timeline, window timeline.Span) []Node {
	var nodes []Node
	for _, series := range t.Nodes.In("") {
		node := Node{Name: series.Name, Managed: Managed(series.Changes[len(series.Changes)-1].Object)}
		for _, span := range timeline.Within(window, series.Spans(window.To, Draining)) {
			span, ok := trimDrain(t, series, span)
			if ok && !node.Managed {
				span, ok = afterCordon(t, series, span)
			}
			if ok {
				node.Drains = append(node.Drains, span)
			}
		}
		for _, span := range series.Spans(window.To, timeline.NodeUnready) {
			before := series.At(span.From.Add(-time.Nanosecond))
			after := series.At(span.To)
			switch {
			case Updating(series.At(span.From)) && span.To.After(window.From):
				node.Reboots = append(node.Reboots, span)
			case before == nil || after == nil || span.From.Before(window.From) || after.DeletionTimestamp != nil:
				// It is joining or leaving the cluster, or was down before the upgrade.
			default:
				node.Lapses = append(node.Lapses, span)
			}
		}
		if latest := series.Changes[len(series.Changes)-1].Object; node.Managed && timeline.ControlPlane(latest) {
			node.MasterUpdates = timeline.Within(window, series.Spans(window.To, Updating))
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// trimDrain ends an inferred drain when its last pod left, so that the time
// spent writing the OS, and waiting to be uncordoned, is not counted.
func trimDrain(t *timeline.Timeline, node *timeline.Series[corev1.Node], span timeline.Span) (timeline.Span, bool) {
	if Annotation(node.At(span.From), "desiredDrain") != "" || !t.HasAll(kinds.Pod) || len(Remaining(t, node.Name, span.Last())) > 0 {
		return span, true
	}
	departures := Departures(t, node.Name, span)
	if len(departures) == 0 {
		return span, false
	}
	return timeline.Span{From: span.From, To: timeline.Latest(departures...)}, true
}

// afterCordon finds the drain in a cordon, since tools cordon many nodes and then drain one at a
// time. It begins with the first eviction or, if PDBs hold every pod back, with the cordon itself.
func afterCordon(t *timeline.Timeline, node *timeline.Series[corev1.Node], span timeline.Span) (timeline.Span, bool) {
	var first time.Time
	for _, left := range t.Departures(node.Name, span) {
		if left.Drained && span.Contains(left.Evicted) {
			first = timeline.Earliest(first, left.Evicted)
		}
	}
	remaining := Remaining(t, node.Name, span.Last())
	for _, pod := range remaining {
		if evicted := t.Pods.Series(pod.Namespace, pod.Name).Since(span.Last(), func(p *corev1.Pod) bool { return p.DeletionTimestamp != nil }); span.Contains(evicted) {
			first = timeline.Earliest(first, evicted)
		}
	}
	if !first.IsZero() {
		span.From = first
		return span, true
	}
	if t.Snapshot() && t.Plain() && presumedDrain(t, node.Name, span) {
		return span, true
	}
	before := node.At(span.From.Add(-time.Nanosecond))
	newlyCordoned := before != nil && !before.Spec.Unschedulable
	mayLeave := func(pod Pod) bool { return pod.Hold(t, span.Last()) == NotHeld }
	return span, newlyCordoned && len(remaining) > 0 && !slices.ContainsFunc(remaining, mayLeave)
}
