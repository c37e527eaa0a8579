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

// Unreached is the times since the upgrade command ended in which a server or a kubelet was not known to be on the expected version.
func Unreached(t *timeline.Timeline) (spans []timeline.Span) {
	expected := t.Header.ExpectVersion
	if expected == "" {
		return nil
	}
	for _, series := range t.Nodes.In("") {
		spans = append(spans, series.Spans(t.End, func(node *corev1.Node) bool { return !Matches(expected, node.Status.NodeInfo.KubeletVersion) })...)
	}
	servers := Servers(t, t.Command.Ended)
	if servers == nil || len(Behind(expected, servers)) > 0 {
		return append(spans, timeline.Span{From: t.Command.Ended, To: t.End, Open: true})
	}
	return append(spans, timeline.Span{From: t.Command.Ended, To: t.Servers[len(t.Servers)-1].Time})
}
