package components

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

// Position is how far an upgrade has come through the nodes.
type Position struct {
	// Done are the nodes that are ready, uncordoned and on the new version.
	Done []string
	// Remaining are the others, in the order in which to go on: those that were begun, the control plane, the workers.
	Remaining []string
	Cordoned  []string
}

// Locate finds the position at the end of a timeline. The new version is the expected one or, if that is "", the newest that a component has moved to.
func Locate(t *timeline.Timeline, expected string, all []Component) (p Position) {
	target := expected
	if target == "" {
		target = newVersion(t, all)
	}
	var begun, controlPlane, workers []string
	for _, node := range timeline.At(t.End, t.Nodes.In("")) {
		if cordoned(node) {
			p.Cordoned = append(p.Cordoned, node.Name)
		}
		switch {
		case cordoned(node) || timeline.NodeUnready(node):
			begun = append(begun, node.Name)
		case target != "" && upgraded(node, target, all):
			p.Done = append(p.Done, node.Name)
		case timeline.ControlPlane(node):
			controlPlane = append(controlPlane, node.Name)
		default:
			workers = append(workers, node.Name)
		}
	}
	p.Remaining = slices.Concat(begun, controlPlane, workers)
	return p
}

// newVersion is "" if nothing shows that an upgrade has begun.
func newVersion(t *timeline.Timeline, all []Component) string {
	instances := Instances(t)
	if len(instances) == 0 || (!Mixed(t) && !KubernetesChanged(all)) {
		return ""
	}
	return slices.MaxFunc(instances, compareVersions).parsed.String()
}

// upgraded says whether a node's kubelet, and the servers that it runs, are on a version.
func upgraded(node *corev1.Node, version string, all []Component) bool {
	return !slices.ContainsFunc(all, func(c Component) bool {
		return c.Node == node.Name && c.Name != Etcd && !versions.Matches(version, c.After)
	})
}

// KubernetesChanged says whether a server or a kubelet changed its version, or a node with a new one joined.
func KubernetesChanged(all []Component) bool {
	var before []string
	for _, c := range all {
		if c.Name == Kubelet {
			before = append(before, c.Before)
		}
	}
	return slices.ContainsFunc(all, func(c Component) bool {
		joined := c.Name == Kubelet && c.Before == "" && !slices.Contains(before, c.After)
		return joined || (c.Changed() && c.Name != DNS && c.Name != Proxy)
	})
}
