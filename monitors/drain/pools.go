package drain

import (
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Pool is one machine config pool in one hop.
type Pool struct {
	Name              string
	Machines, Updated int32
	// Rounds is how many batches of nodes it takes.
	Rounds int
	// Work is its time updating to the hop's config: zero if it has not begun or had nothing to do.
	Work     timeline.Span
	Done     bool
	Paused   bool
	Degraded []timeline.Span
}

// Pools measures every pool through a hop.
func Pools(t *timeline.Timeline, hop timeline.Hop) []Pool {
	window := hop.Applying()
	var pools []Pool
	for _, series := range t.Pools.In("") {
		last := series.At(window.To)
		if last == nil || hop.Accepted.IsZero() {
			continue
		}
		pool := Pool{Name: series.Name, Machines: last.Status.MachineCount, Updated: last.Status.UpdatedMachineCount, Paused: Paused(last)}
		pool.Rounds = max(1, (int(pool.Machines)+MaxUnavailable(last)-1)/MaxUnavailable(last))
		// A change that begins after the upgrade completed is someone else's.
		for _, span := range timeline.Within(window, series.Spans(window.To, Behind)) {
			if hop.Completed.IsZero() || !span.From.After(timeline.Latest(hop.Completed, series.Changes[0].Time)) {
				pool.Work = span
			}
		}
		// Until the new config is rendered, Updated=True still describes the old release.
		initial := series.AtOrFirst(window.From)
		rendered := initial == nil || initial.Spec.Configuration.Name != last.Spec.Configuration.Name
		pool.Done = !pool.Work.Open && (!hop.Completed.IsZero() || (rendered && !pool.Work.From.IsZero()))
		if !pool.Work.From.IsZero() {
			pool.Work.From = timeline.Latest(pool.Work.From, clockStart(series, pool.Work.Last()))
		}
		pool.Degraded = timeline.Within(window, series.Spans(window.To, Degraded))
		pools = append(pools, pool)
	}
	return pools
}

// clockStart is when the pool last got a new config or was unpaused.
func clockStart(series *timeline.Series[mcfgv1.MachineConfigPool], at time.Time) time.Time {
	then := series.AtOrFirst(at)
	return series.Since(at, func(pool *mcfgv1.MachineConfigPool) bool {
		return then != nil && pool.Spec.Configuration.Name == then.Spec.Configuration.Name && pool.Spec.Paused == then.Spec.Paused
	})
}

// Behind says whether some of a pool's nodes are not on its config.
func Behind(pool *mcfgv1.MachineConfigPool) bool {
	return pool.Status.UpdatedMachineCount < pool.Status.MachineCount ||
		(pool.Status.MachineCount > 0 && pool.Spec.Configuration.Name != pool.Status.Configuration.Name)
}

// PoolCondition finds a pool's condition. An absent one has no Status.
func PoolCondition(pool *mcfgv1.MachineConfigPool, kind mcfgv1.MachineConfigPoolConditionType) mcfgv1.MachineConfigPoolCondition {
	for _, condition := range pool.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return mcfgv1.MachineConfigPoolCondition{Type: kind}
}

// Degraded reads that condition.
func Degraded(pool *mcfgv1.MachineConfigPool) bool {
	return PoolCondition(pool, mcfgv1.MachineConfigPoolDegraded).Status == corev1.ConditionTrue
}

// Paused leaves out a pool with no nodes, such as the workers of a compact cluster.
func Paused(pool *mcfgv1.MachineConfigPool) bool {
	return pool.Spec.Paused && pool.Status.MachineCount > 0
}

// Required says whether ClusterVersion waits for the pool.
func Required(pool *mcfgv1.MachineConfigPool) bool {
	_, required := pool.Labels["operator.machineconfiguration.openshift.io/required-for-upgrade"]
	return required || pool.Name == "master"
}

// MaxUnavailable is how many of a pool's nodes may be down at once.
func MaxUnavailable(pool *mcfgv1.MachineConfigPool) int {
	n, _ := intstr.GetScaledValueFromIntOrPercent(pool.Spec.MaxUnavailable, int(pool.Status.MachineCount), false)
	return max(n, 1) // also for a value that is absent or malformed
}

// PoolOf finds a node's pool, or nil: master beats a custom pool, which beats worker.
func PoolOf(t *timeline.Timeline, node *corev1.Node, at time.Time) *mcfgv1.MachineConfigPool {
	return PoolFinder(t, at)(node)
}

// PoolFinder is PoolOf for many nodes: it parses each pool's selector once.
func PoolFinder(t *timeline.Timeline, at time.Time) func(*corev1.Node) *mcfgv1.MachineConfigPool {
	pools := timeline.At(at, t.Pools.In(""))
	selectors := make([]labels.Selector, len(pools))
	for i, pool := range pools {
		selectors[i] = labels.Nothing()
		if selector, err := metav1.LabelSelectorAsSelector(pool.Spec.NodeSelector); err == nil && !selector.Empty() {
			selectors[i] = selector
		}
	}
	return func(node *corev1.Node) (found *mcfgv1.MachineConfigPool) {
		for i, pool := range pools {
			if selectors[i].Matches(labels.Set(node.Labels)) && (found == nil || found.Name == "worker" || pool.Name == "master") {
				found = pool
			}
		}
		return found
	}
}

// Members lists a pool's nodes.
func Members(t *timeline.Timeline, pool string, at time.Time) []*corev1.Node {
	var members []*corev1.Node
	poolOf := PoolFinder(t, at)
	for _, node := range timeline.At(at, t.Nodes.In("")) {
		if own := poolOf(node); own != nil && own.Name == pool {
			members = append(members, node)
		}
	}
	return members
}

// Sidelined says whether a node uses up its pool's maxUnavailable although it is not being updated.
func Sidelined(node *corev1.Node) bool {
	if Managed(node) && Updating(node) {
		return false
	}
	for _, c := range node.Status.Conditions {
		if (c.Type == corev1.NodeDiskPressure || c.Type == corev1.NodeNetworkUnavailable) && c.Status == corev1.ConditionTrue {
			return true
		}
	}
	return node.Spec.Unschedulable || timeline.NodeUnready(node)
}

// Starved returns the sidelined nodes of a pool if they leave it no room to update another.
func Starved(t *timeline.Timeline, pool *mcfgv1.MachineConfigPool, at time.Time) []*corev1.Node {
	var sidelined []*corev1.Node
	for _, node := range Members(t, pool.Name, at) {
		if Sidelined(node) {
			sidelined = append(sidelined, node)
		}
	}
	if len(sidelined) < MaxUnavailable(pool) {
		return nil
	}
	return sidelined
}
