package recovery

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

func after(t *timeline.Timeline, hit timeline.Span) timeline.Span {
	return timeline.Span{From: hit.To, To: t.End, Open: true}
}

// Leader has healed when the lease is renewed again. A new holder must also
// write ClusterVersion's status, if it has work to do: holding the lease is not leading.
func Leader(t *timeline.Timeline, hit timeline.Span, needsSuccessor bool) []Part {
	series := t.Leases.Series(acknowledgement.Namespace, "version")
	before := series.AtOrFirst(hit.From)
	if before == nil {
		return nil
	}
	holder := func(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }
	part := Part{Symptom: symptom.NoLeader.Of(ref.Version())}
	for _, change := range series.Changes {
		if change.Deleted || !change.Time.After(hit.To) || holder(change.Object) == "" {
			continue
		}
		if holder(change.Object) != holder(before) {
			took := series.Since(change.Time, func(l *coordinationv1.Lease) bool { return holder(l) == holder(change.Object) })
			if led := acknowledgement.Led(t, took); !led.IsZero() {
				part.Healed = timeline.Latest(led, change.Time)
			}
			break
		}
		if !needsSuccessor {
			part.Healed = change.Time
			break
		}
	}
	return []Part{part}
}

// API has healed, for each kind of connection, with the first good sample after the outage.
func API(t *timeline.Timeline, hit timeline.Span) (parts []Part) {
	if t.Header == nil {
		return nil
	}
	for _, backend := range t.Header.Probes {
		if backend.Name != recording.KubeAPI {
			continue
		}
		part := Part{Symptom: symptom.Outage.Of(ref.Backend(backend.Name))}
		for _, run := range t.Probes[backend] {
			if run.Result == recording.ProbeUp && run.To.After(hit.To) {
				part.Healed = timeline.Latest(run.From, hit.To)
				break
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// Nodes takes them as they were when hit. They have healed when they are ready. One that was rebooted also needs a new boot ID.
func Nodes(t *timeline.Timeline, hit timeline.Span, nodes []*corev1.Node, rebooted bool) (parts []Part) {
	for _, before := range nodes {
		healed := t.Nodes.Series("", before.Name).First(after(t, hit), func(node *corev1.Node) bool {
			sameBoot := node.Status.NodeInfo.BootID == before.Status.NodeInfo.BootID
			return !timeline.NodeUnready(node) && (!rebooted || !sameBoot)
		})
		parts = append(parts, Part{symptom.NodeUnready.Of(ref.Node(before.Name)), healed})
	}
	return parts
}

// Drain has healed when it has ended.
func Drain(t *timeline.Timeline, hit timeline.Span, node string) []Part {
	series := t.Nodes.Series("", node)
	ended := series.First(after(t, hit), func(node *corev1.Node) bool { return !drain.Draining(node) })
	// kubectl does not say when it has drained a node, and the cordon outlasts that.
	until := timeline.Earliest(ended, t.End)
	if !drain.Managed(series.AtOrFirst(hit.From)) && len(drain.Remaining(t, node, until)) == 0 {
		departures := drain.Departures(t, node, timeline.Span{From: hit.From, To: until})
		ended = timeline.Latest(append(departures, hit.To)...)
	}
	return []Part{{symptom.DrainSlow.Of(ref.Node(node)), ended}}
}

// Replacements keeps one new pod from standing in for two that were deleted. It has the time at which each became ready.
type Replacements map[*timeline.Series[corev1.Pod]]time.Time

// Of has healed when a new pod of the workload is ready.
func (taken Replacements) Of(t *timeline.Timeline, deleted recording.DeletedPod) []Part {
	window := timeline.Span{From: deleted.Deleted, To: t.End, Open: true}
	part := Part{Symptom: symptom.NoReplacement.Of(ref.Workload(deleted.Namespace, deleted.Workload))}
	var replacement *timeline.Series[corev1.Pod]
	for _, series := range t.Pods.In(deleted.Namespace) {
		old := series.At(deleted.Deleted)
		ready := series.First(window, func(pod *corev1.Pod) bool {
			isNew := old == nil || old.UID != pod.UID
			return timeline.WorkloadOf(pod) == deleted.Workload && isNew && timeline.PodReady(pod)
		})
		if ready.IsZero() || taken[series].Equal(ready) {
			continue
		}
		if replacement == nil || ready.Before(part.Healed) {
			part.Healed = ready
			replacement = series
		}
	}
	if replacement != nil {
		taken[replacement] = part.Healed
		return []Part{part}
	}
	// A pod that a rollout or a scale-down was about to remove gets no replacement.
	for _, change := range t.Workloads.Series(deleted.Namespace, deleted.Workload).Changes {
		if change.Time.After(deleted.Deleted) && (change.Deleted || change.Object.RolledOut()) {
			part.Healed = timeline.Earliest(part.Healed, change.Time)
		}
	}
	return []Part{part}
}
