package facts

import (
	"cmp"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// DiskPressure gives that condition of a node, and whether it is True.
func DiskPressure(node *corev1.Node) (corev1.NodeCondition, bool) {
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeDiskPressure {
			return c, c.Status == corev1.ConditionTrue
		}
	}
	return corev1.NodeCondition{}, false
}

// DownMaster is a control-plane node that is not ready.
type DownMaster struct {
	Name  string
	Since time.Time
}

// DownMasters takes the operators' word for it where nodes were not collected.
func DownMasters(v View) (down []DownMaster) {
	for _, series := range v.Nodes.In("") {
		if node := series.At(v.Now); node != nil && timeline.ControlPlane(node) && timeline.NodeUnready(node) {
			down = append(down, DownMaster{node.Name, Began(series, v.Now, timeline.NodeUnready, timeline.NodeReadiness(node).LastTransitionTime.Time)})
		}
	}
	if v.Has(kinds.Node) {
		return down
	}
	for _, co := range timeline.At(v.Now, v.Operators.In("")) {
		degraded := timeline.Condition(co.Status.Conditions, configv1.OperatorDegraded)
		for _, name := range messages.UnreadyNodes(degraded.Message) {
			since := cmp.Or(messages.UnreadySince(degraded.Message, name), degraded.LastTransitionTime.UTC())
			if !slices.ContainsFunc(down, func(m DownMaster) bool { return m.Name == name }) {
				down = append(down, DownMaster{name, since})
			}
		}
	}
	return down
}
