package drain

import (
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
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
		tookNewConfig := rendered && !pool.Work.From.IsZero()
		pool.Done = !pool.Work.Open && (!hop.Completed.IsZero() || tookNewConfig)
		if !pool.Work.From.IsZero() {
			pool.Work.From = timeline.Latest(pool.Work.From, clockStart(series, pool.Work.Last()))
		}
		for _, span := range timeline.Within(window, series.Spans(window.To, Degraded)) {
			if span.Length() >= longestHandOver || !awaitsOwnConfigs(series.At(span.From.Add(span.Length()/2))) {
				pool.Degraded = append(pool.Degraded, span)
			}
		}
		pools = append(pools, pool)
	}
	return pools
}

// longestHandOver is many times what a new controller has been seen to take to replace its predecessor's MachineConfigs.
const longestHandOver = 5 * time.Minute

// awaitsOwnConfigs says whether that is all that a pool is Degraded for. It is so in healthy upgrades.
func awaitsOwnConfigs(pool *mcfgv1.MachineConfigPool) bool {
	if pool == nil || PoolCondition(pool, mcfgv1.MachineConfigPoolNodeDegraded).Status == corev1.ConditionTrue {
		return false
	}
	return messages.ConfigIsOfOlderController(PoolCondition(pool, mcfgv1.MachineConfigPoolRenderDegraded).Message)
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

// MaxUnavailableIsInvalid is true of a string that is no percentage. The API admits it, and the controller then starts no node.
func MaxUnavailableIsInvalid(pool *mcfgv1.MachineConfigPool) bool {
	if pool.Spec.MaxUnavailable == nil || pool.Status.MachineCount == 0 {
		return false
	}
	_, err := intstr.GetScaledValueFromIntOrPercent(pool.Spec.MaxUnavailable, int(pool.Status.MachineCount), false)
	return err != nil
}

// GaveUpOnDrain says whether a pool is Degraded over a drain that goes on. That mark comes only after an hour.
func GaveUpOnDrain(t *timeline.Timeline, pool *mcfgv1.MachineConfigPool, at time.Time) bool {
	reason := PoolCondition(pool, mcfgv1.MachineConfigPoolNodeDegraded).Message
	var marked, ended int
	for _, node := range Members(t, pool.Name, at) {
		if MarkOutlivesDrain(node) {
			ended++
		} else if markedUndrained(node) {
			marked++
		}
	}
	onlyPoolSaysSo := ended == 0 && messages.DrainFailed(reason)
	return Degraded(pool) && (marked > 0 || onlyPoolSaysSo)
}
