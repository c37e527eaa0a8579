package drain

import (
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// PoolOf finds a node's pool, or nil: master beats a custom pool, which beats worker. A node that matches two custom pools is in none.
func PoolOf(t *timeline.Timeline, node *corev1.Node, at time.Time) *mcfgv1.MachineConfigPool {
	return PoolFinder(t, at)(node)
}

// PoolFinder is PoolOf for many nodes: it parses each pool's selector once.
func PoolFinder(t *timeline.Timeline, at time.Time) func(*corev1.Node) *mcfgv1.MachineConfigPool {
	matching := poolMatcher(t, at)
	return func(node *corev1.Node) (found *mcfgv1.MachineConfigPool) {
		pools := matching(node)
		if len(customNames(pools)) > 1 {
			return nil
		}
		for _, pool := range pools {
			if found == nil || found.Name == "worker" || pool.Name == "master" {
				found = pool
			}
		}
		return found
	}
}

// CustomPools names those whose selectors match a node.
func CustomPools(t *timeline.Timeline, node *corev1.Node, at time.Time) []string {
	return customNames(poolMatcher(t, at)(node))
}

func customNames(pools []*mcfgv1.MachineConfigPool) (names []string) {
	for _, pool := range pools {
		if pool.Name != "master" && pool.Name != "worker" {
			names = append(names, pool.Name)
		}
	}
	return names
}

func poolMatcher(t *timeline.Timeline, at time.Time) func(*corev1.Node) []*mcfgv1.MachineConfigPool {
	pools := timeline.At(at, t.Pools.In(""))
	selectors := make([]labels.Selector, len(pools))
	for i, pool := range pools {
		selectors[i] = labels.Nothing()
		if selector, err := metav1.LabelSelectorAsSelector(pool.Spec.NodeSelector); err == nil && !selector.Empty() {
			selectors[i] = selector
		}
	}
	return func(node *corev1.Node) (matching []*mcfgv1.MachineConfigPool) {
		for i, pool := range pools {
			if selectors[i].Matches(labels.Set(node.Labels)) {
				matching = append(matching, pool)
			}
		}
		return matching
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

// InNoPool lists the nodes that the controller should update, and never will. It needs every pool, and their counts to agree.
func InNoPool(t *timeline.Timeline, at time.Time) (nodes []*corev1.Node) {
	pools := timeline.At(at, t.Pools.In(""))
	// Every cluster has these two, so a dump that lacks one may lack others too.
	hasBoth := t.Pools.Series("", "master").At(at) != nil && t.Pools.Series("", "worker").At(at) != nil
	if !hasBoth || !t.HasAll(kinds.MachineConfigPool) {
		return nil
	}
	uncounted := 0
	poolOf := PoolFinder(t, at)
	for _, node := range timeline.At(at, t.Nodes.In("")) {
		if !Managed(node) || node.DeletionTimestamp != nil {
			continue
		}
		uncounted++
		if poolOf(node) == nil {
			nodes = append(nodes, node)
		}
	}
	for _, pool := range pools {
		uncounted -= int(pool.Status.MachineCount)
	}
	if uncounted <= 0 {
		return nil
	}
	return nodes
}

// Sidelined says whether a node uses up its pool's maxUnavailable although it is not being updated. The controller never picks such a node.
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

// Starved returns the sidelined nodes of a pool if they leave it no room to update another, or are all that it still waits for.
func Starved(t *timeline.Timeline, pool *mcfgv1.MachineConfigPool, at time.Time) []*corev1.Node {
	var sidelined []*corev1.Node
	othersDone := Behind(pool)
	for _, node := range Members(t, pool.Name, at) {
		if Sidelined(node) {
			sidelined = append(sidelined, node)
		} else if Updating(node) || Annotation(node, "currentConfig") != pool.Spec.Configuration.Name {
			othersDone = false
		}
	}
	if len(sidelined) < MaxUnavailable(pool) && !othersDone {
		return nil
	}
	return sidelined
}
