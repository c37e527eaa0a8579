package target

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// OnCgroupV1 names the nodes whose kubelets have said so. They do at their start, in an event that soon expires.
func OnCgroupV1(t *timeline.Timeline) (nodes []string) {
	for _, event := range timeline.At(t.End, t.Events.In(metav1.NamespaceDefault)) {
		about := event.InvolvedObject
		if event.Reason == "CgroupV1" && about.Kind == kinds.Node.Kind && t.Nodes.Series("", about.Name).At(t.End) != nil {
			nodes = append(nodes, about.Name)
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
