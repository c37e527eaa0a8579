package fault

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// Allowances are what an injected fault may cost before the cluster is charged.
type Allowances struct{ Restart, Reconnect, Reboot time.Duration }

// Measured is one fault of a recording.
type Measured struct {
	recording.Fault
	Effect Effect
	// Impacts has one entry for each deleted pod, none for a rollback or a fault that never fired, and otherwise one.
	Impacts []recovery.Impact
}

// Effect is what a fault hit. Which symptoms it explains follows from this alone.
type Effect struct {
	// CVO is the cluster-version operator, and API the API servers.
	CVO, API bool
	// APIFailsLate is set if an outage of the API may begin some time after the hit.
	APIFailsLate bool
	// Wide is set if it hit whole nodes, where anything may run.
	Wide bool
	// Nodes may go unready. With EveryNode, so may all others.
	Nodes     []string
	EveryNode bool
	// Pods is set if it removed pods, which PDBs then miss.
	Pods bool
	// Drains are those of these nodes.
	Drains           []string
	Operators, Pools []string
}

// Explains says whether a fault with this effect can account for a symptom.
func (e Effect) Explains(s symptom.Symptom) bool {
	name := s.Subject.Name
	lostPods := e.Wide || e.Pods
	switch s.Kind {
	case symptom.UpgradeUnfinished, symptom.UpgradeSlow:
		return true
	case symptom.RequestUnaccepted:
		return e.CVO
	case symptom.OperatorBehind:
		return e.CVO || e.Wide || slices.Contains(e.Operators, name)
	case symptom.OperatorUnsettled:
		return e.Wide || slices.Contains(e.Operators, name)
	case symptom.DrainSlow:
		return lostPods || slices.Contains(e.Drains, name)
	case symptom.PoolBehind:
		return lostPods || slices.Contains(e.Pools, name)
	case symptom.NodeUnready:
		return e.EveryNode || slices.Contains(e.Nodes, name)
	case symptom.Outage:
		return e.API || (lostPods && name != recording.KubeAPI)
	case symptom.CanaryBelowBudget, symptom.WorkloadDown:
		return lostPods
	}
	return s.Kind.Effect == symptom.Accompanies
}

// Measure covers every fault of a recording.
func Measure(t *timeline.Timeline, allowances Allowances) (faults []Measured) {
	for _, recorded := range t.Faults {
		m := measurer{Measured: Measured{Fault: recorded}, t: t, allowances: allowances}
		kind := Named(recorded.Kind)
		if kind != nil && kind.measure != nil && !recorded.From.IsZero() {
			kind.measure(&m)
		}
		faults = append(faults, m.Measured)
	}
	return faults
}

// Reverses is that of its kind.
func (f Measured) Reverses() bool {
	kind := Named(f.Kind)
	return kind != nil && kind.Reverses
}

// Unproven says why the fault cannot be taken to have landed, or is "".
func (f Measured) Unproven() string {
	switch {
	case f.Landed:
		return ""
	case f.Error != "":
		return fmt.Sprintf("fault %s did not land: %s", f.Spec, f.Error)
	case f.Stage == recording.FaultPlanned:
		return fmt.Sprintf("fault %s did not land: its trigger never came", f.Spec)
	}
	return fmt.Sprintf("fault %s is not shown to have landed: the recording ends before its proof", f.Spec)
}

// measurer is what a kind's measure works on.
type measurer struct {
	Measured
	t          *timeline.Timeline
	allowances Allowances
}

// instant is the span of a fault that is over at once, and held that of one which lasts.
func (m *measurer) instant() timeline.Span { return timeline.Span{From: m.From, To: m.From} }

func (m *measurer) held() timeline.Span {
	return timeline.Span{From: m.From, To: timeline.Latest(m.From, m.To)}
}

func (m *measurer) addImpact(hit timeline.Span, allowance time.Duration, parts []recovery.Part) {
	m.Impacts = append(m.Impacts, recovery.Measure(m.t, hit, allowance, parts))
}

func (m *measurer) nodesHit() (nodes []*corev1.Node) {
	for _, name := range m.Nodes {
		if node := m.t.Nodes.Series("", name).AtOrFirst(m.From); node != nil {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func (m *measurer) hitCVONode() bool {
	return slices.ContainsFunc(timeline.At(m.From, m.t.Pods.In(acknowledgement.Namespace)), func(pod *corev1.Pod) bool {
		return !timeline.PodFinished(pod) && slices.Contains(m.Nodes, pod.Spec.NodeName)
	})
}
