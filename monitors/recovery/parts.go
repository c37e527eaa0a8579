package recovery

import (
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

func (m *measurer) after(hit timeline.Span) timeline.Span {
	return timeline.Span{From: hit.To, To: m.t.End, Open: true}
}

// leader has healed when the lease is renewed again. A new holder must also
// write ClusterVersion's status, if it has work to do: holding the lease is not leading.
func (m *measurer) leader(hit timeline.Span, needsSuccessor bool) []healing {
	series := m.t.Leases.Series(acknowledgement.Namespace, "version")
	before := series.AtOrFirst(hit.From)
	if !m.f.CVO || before == nil {
		return nil
	}
	holder := func(lease *coordinationv1.Lease) string { return ptr.Deref(lease.Spec.HolderIdentity, "") }
	part := healing{Part: Part{Kind: "Lease", Name: "version"}}
	for _, change := range series.Changes {
		if change.Deleted || !change.Time.After(hit.To) || holder(change.Object) == "" {
			continue
		}
		if holder(change.Object) != holder(before) {
			took := series.Since(change.Time, func(l *coordinationv1.Lease) bool { return holder(l) == holder(change.Object) })
			if led := acknowledgement.Led(m.t, took); !led.IsZero() {
				part.at = timeline.Latest(led, change.Time)
			}
			break
		}
		if !needsSuccessor {
			part.at = change.Time
			break
		}
	}
	return []healing{part}
}

// backends have healed with their first good sample after the outage.
func (m *measurer) backends(hit timeline.Span) (parts []healing) {
	if !m.f.API || m.t.Header == nil {
		return nil
	}
	for _, backend := range m.t.Header.Probes {
		if backend.Name != recording.KubeAPI {
			continue
		}
		part := healing{Part: Part{Kind: "Backend", Name: backend.Name}}
		runs := m.t.Probes[backend]
		if i := slices.IndexFunc(runs, func(run recording.Probe) bool { return run.Result == recording.ProbeUp && run.To.After(hit.To) }); i >= 0 {
			part.at = timeline.Latest(runs[i].From, hit.To)
		}
		parts = append(parts, part)
	}
	return parts
}

func (m *measurer) nodes(hit timeline.Span, rebooted bool) (parts []healing) {
	if !m.f.Wide {
		return nil
	}
	for _, before := range m.victims() {
		parts = append(parts, healing{Part{Kind: "Node", Name: before.Name}, m.t.Nodes.Series("", before.Name).First(m.after(hit), func(node *corev1.Node) bool {
			return !timeline.NodeUnready(node) && (!rebooted || node.Status.NodeInfo.BootID != before.Status.NodeInfo.BootID)
		})})
	}
	return parts
}

func (m *measurer) drained(node string, hit timeline.Span) []healing {
	series := m.t.Nodes.Series("", node)
	ended := series.First(m.after(hit), func(node *corev1.Node) bool { return !drain.Draining(node) })
	// kubectl does not say when it has drained a node, and the cordon outlasts that.
	if until := timeline.Earliest(ended, m.t.End); !drain.Managed(series.AtOrFirst(hit.From)) && len(drain.Remaining(m.t, node, until)) == 0 {
		ended = timeline.Latest(append(drain.Departures(m.t, node, timeline.Span{From: hit.From, To: until}), hit.To)...)
	}
	return []healing{{Part{Kind: "Drain", Name: node}, ended}}
}

// replaced has healed when a new pod of the workload is ready. taken keeps one new pod from standing in for two.
func (m *measurer) replaced(deleted recording.DeletedPod, taken map[*timeline.Series[corev1.Pod]]time.Time) []healing {
	window := timeline.Span{From: deleted.Deleted, To: m.t.End, Open: true}
	part := healing{Part: Part{Kind: "Workload", Name: deleted.Namespace + "/" + deleted.Workload}}
	var replacement *timeline.Series[corev1.Pod]
	for _, series := range m.t.Pods.In(deleted.Namespace) {
		old := series.At(deleted.Deleted)
		ready := series.First(window, func(pod *corev1.Pod) bool {
			return timeline.WorkloadOf(pod) == deleted.Workload && (old == nil || old.UID != pod.UID) && timeline.PodReady(pod)
		})
		if !ready.IsZero() && !taken[series].Equal(ready) && (part.at.IsZero() || ready.Before(part.at)) {
			part.at, replacement = ready, series
		}
	}
	if replacement != nil {
		taken[replacement] = part.at
		return []healing{part}
	}
	// A pod that a rollout or a scale-down was about to remove gets no replacement.
	for _, change := range m.t.Workloads.Series(deleted.Namespace, deleted.Workload).Changes {
		if change.Time.After(deleted.Deleted) && (change.Deleted || change.Object.RolledOut()) {
			part.at = timeline.Earliest(part.at, change.Time)
		}
	}
	return []healing{part}
}
