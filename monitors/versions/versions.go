// Package versions measures whether a cluster has come to rest on a Kubernetes version.
package versions

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Matches lets "1.34" stand for "v1.34.3", and "v1.34.3" for "v1.34.3-eks-1" and "v1.34.3+k3s1".
func Matches(expected, actual string) bool {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(actual, "v"), strings.TrimPrefix(expected, "v"))
	return expected == "" || (ok && (rest == "" || strings.ContainsAny(rest[:1], ".-+")))
}

// Servers returns the API servers' versions, if they were asked since a time.
func Servers(t *timeline.Timeline, since time.Time) []string {
	if n := len(t.Servers); n > 0 && !t.Servers[n-1].Time.Before(since) {
		return *t.Servers[n-1].Object
	}
	return nil
}

// Behind returns those of some versions that are not the expected one.
func Behind(expected string, versions []string) []string {
	return slices.DeleteFunc(slices.Clone(versions), func(version string) bool { return Matches(expected, version) })
}

// Laggards are the nodes whose kubelets are on another version in the end.
func Laggards(t *timeline.Timeline, expected string) []*corev1.Node {
	return slices.DeleteFunc(timeline.At(t.End, t.Nodes.In("")), func(node *corev1.Node) bool { return Matches(expected, node.Status.NodeInfo.KubeletVersion) })
}

// Settling runs from the end of the upgrade command until the nodes that went down are back, and all is on the expected version.
func Settling(t *timeline.Timeline) timeline.Span {
	window, expected := timeline.Span{From: t.Command.Ended, To: t.End, Open: true}, t.Header.ExpectVersion
	var busy []timeline.Span
	for _, series := range t.Nodes.In("") {
		busy = append(busy, slices.DeleteFunc(series.Spans(t.End, timeline.NodeUnready), func(s timeline.Span) bool { return s.From.Before(t.Command.Started) })...)
		busy = append(busy, series.Spans(t.End, func(node *corev1.Node) bool { return !Matches(expected, node.Status.NodeInfo.KubeletVersion) })...)
	}
	if servers := Servers(t, window.From); expected != "" && (servers == nil || len(Behind(expected, servers)) > 0) {
		busy = append(busy, window)
	} else if expected != "" {
		busy = append(busy, timeline.Span{From: window.From, To: t.Servers[len(t.Servers)-1].Time})
	}
	if busy = timeline.Merge(timeline.Within(window, busy)); len(busy) > 0 && busy[0].From.Equal(window.From) {
		return busy[0]
	}
	return timeline.Span{From: window.From, To: window.From}
}
