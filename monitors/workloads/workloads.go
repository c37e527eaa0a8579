// Package workloads measures whether users' Deployments and StatefulSets stayed up, from their watches alone.
package workloads

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Outage is a time in which a workload that had an available pod had none.
type Outage struct {
	Workload ref.Object
	timeline.Span
	// Pod was its last ready one, and ran on Node. Both are "" if the recording does not show it.
	Pod, Node string
	// Drained is set if that node was being drained or updated.
	Drained bool
}

// Outages lists those that began in a window. A workload that is scaled to zero or deleted has none.
func Outages(t *timeline.Timeline, window timeline.Span) (all []Outage) {
	empty := func(w *timeline.Workload) bool { return w.Wanted > 0 && w.Available == 0 }
	for _, series := range t.Emptied {
		workload := ref.Workload(series.Namespace, series.Name)
		if workload.Kind == "DaemonSet" {
			continue
		}
		for _, span := range series.Spans(window.To, empty) {
			before := series.At(span.From.Add(-time.Nanosecond))
			if before != nil && before.Available > 0 && !span.From.Before(window.From) {
				all = append(all, withLastPod(t, Outage{Workload: workload, Span: span}))
			}
		}
	}
	return all
}

// statusLag is how long a workload's controller may take to count a pod that has gone.
const statusLag = 30 * time.Second

func withLastPod(t *timeline.Timeline, outage Outage) Outage {
	for _, ago := range []time.Duration{time.Millisecond, time.Second, statusLag / 6, statusLag} {
		for _, pod := range t.PodsOfWorkload(outage.Workload.Namespace, outage.Workload.WorkloadKey(), timeline.Latest(outage.From.Add(-ago), t.ListedAt(kinds.Pod))) {
			if !timeline.PodReady(pod) {
				continue
			}
			outage.Pod = pod.Name
			outage.Node = pod.Spec.NodeName
			// The watch of nodes may be a little behind that of workloads.
			node := t.Nodes.Series("", outage.Node).At(outage.From.Add(time.Second))
			outage.Drained = node != nil && (node.Spec.Unschedulable || drain.Updating(node))
			if outage.Drained {
				return outage
			}
		}
		if outage.Pod != "" {
			break
		}
	}
	return outage
}

// Shortfall is a workload that has fewer available pods in the end than it had before, and than it should.
type Shortfall struct {
	Workload          ref.Object
	Available, Wanted int32
	timeline.Span
}

// Shortfalls compares the end of a window with its start. A snapshot has no start, so there any workload that is short counts.
func Shortfalls(t *timeline.Timeline, window timeline.Span) (all []Shortfall) {
	for _, series := range t.Workloads.All() {
		now := series.At(window.To)
		if now == nil || now.Kind == "DaemonSet" || now.Available >= now.Wanted {
			continue
		}
		shortfall := Shortfall{Workload: ref.Workload(series.Namespace, series.Name), Available: now.Available, Wanted: now.Wanted}
		shortfall.Span = timeline.Span{From: window.To, To: window.To, Open: true}
		if t.Snapshot() {
			for _, pod := range Awaited(t, shortfall.Workload, window.To) {
				shortfall.From = timeline.Earliest(shortfall.From, components.UnreadySince(pod))
			}
			all = append(all, shortfall)
			continue
		}
		before := series.At(timeline.Latest(window.From, t.ListedAt(kinds.Named(now.Kind))))
		if before != nil && now.Available < before.Available {
			shortfall.From = series.Since(window.To, func(w *timeline.Workload) bool { return w.Available < before.Available })
			all = append(all, shortfall)
		}
	}
	return all
}

// Awaited lists the pods of a workload that are meant to be ready, and are not.
func Awaited(t *timeline.Timeline, workload ref.Object, at time.Time) []*corev1.Pod {
	pods := t.PodsOfWorkload(workload.Namespace, workload.WorkloadKey(), at)
	return slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return !components.Awaited(pod) })
}
