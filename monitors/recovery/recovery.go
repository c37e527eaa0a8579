// Package recovery measures what each injected fault hit, what it may cost, and when the cluster was over it.
package recovery

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Fault is one fault of the plan.
type Fault struct {
	recording.Fault
	// Impacts has one entry for each deleted pod, none for a fault that never fired, and otherwise one.
	Impacts []Impact
	// CVO is set if it hit the cluster-version operator, API if it hit API
	// servers, and Wide if it hit whole nodes, where anything may run.
	CVO, API, Wide bool
	// Operators and Pools are those that it hit by name.
	Operators, Pools []string
}

// Impact is one blow, and the way back from it.
type Impact struct {
	// Hit is the time in which the fault was in force.
	Hit timeline.Span
	// Allowance is how long after Hit its effects are still the fault's.
	Allowance time.Duration
	// Recovery runs from the end of Hit until Awaited was healthy again.
	Recovery timeline.Span
	Awaited  Part
}

// Deadline is when the allowance ends.
func (i Impact) Deadline() time.Time { return i.Hit.To.Add(i.Allowance) }

// Part is something that has to recover.
type Part struct {
	// Kind is Lease, Backend, Node, Drain or Workload.
	Kind string
	// Name of a workload is "namespace/Kind/name".
	Name string
}

// Measure covers every fault of the recording.
func Measure(t *timeline.Timeline, allowances config.Allowances) []Fault {
	var all []Fault
	for _, recorded := range t.Faults {
		m := measurer{t: t, Allowances: allowances, f: Fault{Fault: recorded}}
		if !recorded.From.IsZero() {
			m.measure()
		}
		all = append(all, m.f)
	}
	return all
}

type measurer struct {
	config.Allowances
	t *timeline.Timeline
	f Fault
}

func (m *measurer) measure() {
	f := &m.f
	instant, held := timeline.Span{From: f.From, To: f.From}, timeline.Span{From: f.From, To: timeline.Latest(f.From, f.To)}
	switch f.Kind {
	case config.KillCVO:
		allowance := m.takeover()
		if f.Mode == "graceful" {
			allowance = m.Restart.Duration
		}
		f.CVO = true
		m.add(instant, allowance, m.leader(instant, true))
	case config.CutAPI:
		f.API, f.Wide = f.Target == "all", f.Target != "cvo"
		f.CVO = f.Target != "node" || m.hostsCVO()
		allowance := m.Reconnect.Duration
		// A cut of a little over half the lease can already cost it.
		if f.CVO && held.Length() >= m.leaseDuration()/2 {
			allowance += m.takeover()
		}
		m.add(held, allowance, slices.Concat(m.backends(held), m.nodes(held, false), m.leader(held, false)))
	case config.RebootNode:
		f.Wide, f.CVO = true, m.hostsCVO()
		f.API = f.Mode == "forced" && slices.ContainsFunc(m.victims(), timeline.ControlPlane)
		m.add(instant, m.Reboot.Duration, slices.Concat(m.nodes(instant, true), m.leader(timeline.Span{From: f.From, To: held.To}, false)))
	case config.BlockDrain:
		f.Operators = []string{"machine-config"}
		for _, node := range m.victims() {
			if pool := drain.PoolOf(m.t, node, f.From); pool != nil {
				f.Pools = append(f.Pools, pool.Name)
			}
			m.add(held, m.Reconnect.Duration, m.drained(node.Name, held))
		}
	case config.DeletePods:
		m.deletions()
	}
}

// healing is when a part was healthy again, or zero.
type healing struct {
	Part
	at time.Time
}

// add keeps the part that took longest.
func (m *measurer) add(hit timeline.Span, allowance time.Duration, parts []healing) {
	impact := Impact{Hit: hit, Allowance: allowance, Recovery: timeline.Span{From: hit.To, To: hit.To, Open: hit.To.After(m.t.End)}}
	for _, part := range parts {
		if part.at.IsZero() {
			impact.Recovery.To, impact.Recovery.Open, impact.Awaited = timeline.Latest(hit.To, m.t.End), true, part.Part
			break
		}
		if !part.at.Before(impact.Recovery.To) {
			impact.Recovery.To, impact.Awaited = part.at, part.Part
		}
	}
	m.f.Impacts = append(m.f.Impacts, impact)
}

func (m *measurer) deletions() {
	f := &m.f
	taken := map[*timeline.Series[corev1.Pod]]time.Time{}
	for _, pod := range f.Pods {
		hit := timeline.Span{From: pod.Deleted, To: pod.Deleted}
		parts := m.replaced(pod, taken)
		if pod.Namespace == acknowledgement.Namespace {
			f.CVO = true
			parts = append(parts, m.leader(hit, true)...)
		}
		m.add(hit, m.Restart.Duration, parts)
		for _, co := range timeline.At(pod.Deleted, m.t.Operators.In("")) {
			if slices.Contains(operators.LayoutOf(co).Namespaces, pod.Namespace) {
				f.Operators = append(f.Operators, co.Name)
			}
		}
	}
}

func (m *measurer) victims() (nodes []*corev1.Node) {
	for _, name := range m.f.Nodes {
		if node := m.t.Nodes.Series("", name).AtOrFirst(m.f.From); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (m *measurer) hostsCVO() bool {
	return slices.ContainsFunc(timeline.At(m.f.From, m.t.Pods.In(acknowledgement.Namespace)), func(pod *corev1.Pod) bool {
		return !timeline.PodFinished(pod) && slices.Contains(m.f.Nodes, pod.Spec.NodeName)
	})
}

func (m *measurer) leaseDuration() time.Duration {
	var longest int32
	for _, change := range m.t.Leases.Series(acknowledgement.Namespace, "version").Changes {
		longest = max(longest, ptr.Deref(change.Object.Spec.LeaseDurationSeconds, 0)) // a released lease says 1
	}
	return time.Duration(longest) * time.Second
}

// takeover is the lease plus jitter: a successor counts from its own first
// sighting, and waits up to 2.2 retry periods both before that and after the expiry.
func (m *measurer) takeover() time.Duration { return m.leaseDuration() * 3 / 2 }
