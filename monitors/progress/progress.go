// Package progress finds when an upgrade last moved. Only steps that cannot
// repeat count, so neither a changing message nor a crash loop is progress.
package progress

import (
	"sort"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Last is the time of a hop's latest step forward.
func Last(t *timeline.Timeline, hop timeline.Hop, all []operators.Operator, nodes []drain.Node, pools []drain.Pool) time.Time {
	last := timeline.Latest(hop.Window.From, hop.Accepted, hop.Completed)
	if hop.Accepted.IsZero() {
		return last
	}
	if hop.Estimated {
		last = timeline.Latest(last, estimated(t, hop))
	}
	step := func(span timeline.Span) {
		last = timeline.Latest(last, span.From)
		if !span.Open {
			last = timeline.Latest(last, span.To)
		}
	}
	for _, operator := range all {
		step(operator.Work)
		if co := t.Operators.Series("", operator.Name).At(hop.Window.To); operator.Started() {
			for _, namespace := range operators.LayoutOf(co).Namespaces {
				for _, workload := range t.Workloads.In(namespace) {
					last = timeline.Latest(last, Rollout(workload, operator.Work))
				}
				last = timeline.Latest(last, staticPods(t, namespace, operator.Work))
			}
		}
	}
	for _, node := range nodes {
		if len(node.Drains) > 0 {
			step(node.Drains[0])
			last = timeline.Latest(append(drain.Departures(t, node.Name, node.Drains[0]), last)...)
		}
		if len(node.Reboots) > 0 {
			step(node.Reboots[0])
		}
	}
	if hop.Commanded {
		last = timeline.Latest(last, kubelets(t, hop.Window))
	}
	for _, pool := range pools {
		step(pool.Work)
		last = timeline.Latest(last, mostUpdated(t, pool))
	}
	return last
}

// estimated finds the steps that are over in a snapshot, and have left only a transition time.
func estimated(t *timeline.Timeline, hop timeline.Hop) (last time.Time) {
	if hop.Completed.IsZero() {
		last = operators.LastFinish(t, hop)
	}
	for _, node := range timeline.At(t.End, t.Nodes.In("")) {
		if pool := drain.PoolOf(t, node, t.End); !timeline.NodeUnready(node) && (pool == nil || drain.Annotation(node, "currentConfig") == pool.Spec.Configuration.Name) {
			last = timeline.Latest(last, timeline.NodeReadiness(node).LastTransitionTime.UTC())
		}
	}
	return timeline.Earliest(last, t.End)
}

// Rollout is when, in a window, a workload last had more of its pods updated or
// available than at any time since its spec first changed. It is zero if never.
func Rollout(series *timeline.Series[timeline.Workload], window timeline.Span) (last time.Time) {
	var updated, available int32
	rolling := false
	for _, change := range series.Changes {
		w := change.Object
		if change.Deleted || w.Unobserved() || change.Time.After(window.To) {
			continue
		}
		if change.Time.Before(window.From) && w.RolledOut() {
			rolling = false
			continue
		}
		if !rolling {
			rolling = !w.RolledOut()
			updated = w.Updated
			available = min(w.Available, w.Updated)
			continue
		}
		if nowAvailable := min(w.Available, w.Updated); w.Updated > updated || nowAvailable > available {
			updated = max(updated, w.Updated)
			available = max(available, nowAvailable)
			if window.Contains(change.Time) {
				last = change.Time
			}
		}
	}
	return last
}

// staticPods is when an installer last put a new revision of a static pod on a node.
func staticPods(t *timeline.Timeline, namespace string, window timeline.Span) (last time.Time) {
	const prefix = "installer-"
	pods := t.Pods.In(namespace)
	for _, series := range pods[sort.Search(len(pods), func(i int) bool { return pods[i].Name >= prefix }):] {
		if !strings.HasPrefix(series.Name, prefix) {
			break
		}
		if created := series.Changes[0].Time; !strings.Contains(series.Name, "-retry-") && window.Contains(created) {
			last = timeline.Latest(last, created)
		}
	}
	return last
}

func mostUpdated(t *timeline.Timeline, pool drain.Pool) (last time.Time) {
	var most int32
	for _, change := range t.Pools.Series("", pool.Name).Changes {
		status := change.Object.Status
		if pool.Work.Contains(change.Time) && status.UpdatedMachineCount > most && status.UpdatedMachineCount < status.MachineCount {
			most = status.UpdatedMachineCount
			last = change.Time
		}
	}
	return last
}

// kubelets is when a node last joined, left, was cordoned for the first time or got another kubelet.
func kubelets(t *timeline.Timeline, window timeline.Span) (last time.Time) {
	for _, series := range t.Nodes.In("") {
		last = timeline.Latest(last, series.First(window, func(node *corev1.Node) bool { return node.Spec.Unschedulable }))
		for i, change := range series.Changes {
			if i == 0 || change.Deleted || change.Object.Status.NodeInfo.KubeletVersion != series.Changes[i-1].Object.Status.NodeInfo.KubeletVersion {
				last = timeline.Latest(last, change.Time)
			}
		}
	}
	return last
}
