package invariant

import (
	"cmp"
	"slices"
	"time"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Cluster is a cluster at the end of a timeline, about to be upgraded.
type Cluster struct {
	*timeline.Timeline
	// Target is the version to upgrade to, if it is known.
	Target string
	// AcksGates is set when the run will acknowledge the admin gates itself.
	AcksGates bool
}

func (c Cluster) violation(topic Topic, name string) Violation {
	return Violation{Topic: topic, Name: name, Span: timeline.Span{From: c.End, To: c.End, Open: true}}
}

// AcceptAnUpgrade holds when no upgrade is under way and no precondition would refuse one.
func AcceptAnUpgrade() Invariant[Cluster] {
	return func(c Cluster) Result {
		if r, ok := lacks(c.Timeline, "ClusterVersion"); ok {
			return r
		}
		cv := c.Version().At(c.End)
		if cv == nil || len(cv.Status.History) == 0 {
			return result(Inconclusive, "ClusterVersion has no history")
		}
		if current := cv.Status.History[0]; current.State != configv1.CompletedUpdate {
			return result(Fail, "the cluster is still moving to %s", cmp.Or(current.Version, current.Image)).about(c.violation(Precondition, ""))
		}
		from, fromErr := semver.Parse(cv.Status.Desired.Version)
		to, toErr := semver.Parse(c.Target)
		patch := fromErr == nil && toErr == nil && from.Major == to.Major && from.Minor == to.Minor
		violation := c.violation(Precondition, "")

		if slices.ContainsFunc(cv.Spec.Overrides, func(o configv1.ComponentOverride) bool { return o.Unmanaged }) {
			// From 4.22 overrides no longer block a patch update.
			if patch && (from.Major > 4 || from.Minor >= 22) {
				return result(Warn, "spec.overrides keeps parts of the cluster from being upgraded").about(violation)
			}
			return result(Fail, "spec.overrides blocks upgrades").about(violation)
		}
		// UpdateInProgress outlives the upgrade that set it by a few minutes.
		upgradeable := timeline.Condition(cv.Status.Conditions, configv1.OperatorUpgradeable)
		blocked := upgradeable.Status == configv1.ConditionFalse && upgradeable.Reason != "UpdateInProgress" && (!c.AcksGates || upgradeable.Reason != "AdminAckRequired")
		// ClusterVersion takes minutes to repeat what an operator says.
		for _, co := range timeline.At(c.End, c.Operators.In("")) {
			if own := timeline.Condition(co.Status.Conditions, configv1.OperatorUpgradeable); !blocked && own.Status == configv1.ConditionFalse {
				upgradeable, blocked = own, true
			}
		}
		switch {
		case !blocked:
			return result(Pass, "no precondition stands in the way")
		case patch:
			return result(Pass, "Upgradeable=False does not apply to a patch update")
		case c.Target == "":
			return result(Fail, "Upgradeable=False (%s) blocks minor upgrades; a patch update, named with --to, is not blocked", upgradeable.Reason).about(violation)
		}
		return result(Fail, "Upgradeable=False (%s) blocks the upgrade to %s", upgradeable.Reason, c.Target).about(violation)
	}
}

// HaveHealthyOperators holds when no operator is unavailable or Degraded.
func HaveHealthyOperators() Invariant[Cluster] {
	return func(c Cluster) Result {
		if r, ok := lacks(c.Timeline, "ClusterOperator"); ok {
			return r
		}
		var results []Result
		all := timeline.At(c.End, c.Operators.In(""))
		for _, co := range all {
			if complaints := operators.Complaints(co); len(complaints) > 0 {
				r := result(Fail, "%s is %s=%s", co.Name, complaints[0].Type, complaints[0].Status)
				results = append(results, r.about(c.violation(OperatorHealth, co.Name)))
			}
		}
		return worst(results, result(Pass, "none of %s is unavailable or Degraded", words.Count(len(all), "operator")))
	}
}

// HaveUsableNodes holds when every node is ready and uncordoned. A cordon only
// warns while the node's pool has room to update other nodes.
func HaveUsableNodes() Invariant[Cluster] {
	return func(c Cluster) Result {
		if r, ok := lacks(c.Timeline, "Node"); ok {
			return r
		}
		var results []Result
		all := timeline.At(c.End, c.Nodes.In(""))
		for _, node := range all {
			switch {
			case drain.Managed(node) && drain.Updating(node):
				results = append(results, result(Warn, "%s is being updated", node.Name))
			case timeline.NodeUnready(node):
				results = append(results, result(Fail, "%s is not ready", node.Name).about(c.violation(NodeReadiness, node.Name)))
			case drain.Sidelined(node):
				r := result(Warn, "%s is cordoned or under pressure", node.Name)
				if pool := drain.PoolOf(c.Timeline, node, c.End); pool != nil && len(drain.Starved(c.Timeline, pool, c.End)) > 0 {
					r = result(Fail, "%s, which leaves pool %s no room to update", r.Message, pool.Name).about(c.violation(Capacity, pool.Name))
				}
				results = append(results, r)
			}
		}
		return worst(results, result(Pass, "none of %s is cordoned or unready", words.Count(len(all), "node")))
	}
}

// HaveWorkingPools holds when no pool is Degraded or paused. A paused pool
// only warns, unless ClusterVersion waits for it.
func HaveWorkingPools() Invariant[Cluster] {
	return func(c Cluster) Result {
		if r, ok := lacks(c.Timeline, "MachineConfigPool"); ok {
			return r
		}
		var results []Result
		for _, pool := range timeline.At(c.End, c.Pools.In("")) {
			violation := c.violation(Pool, pool.Name)
			switch {
			case drain.Degraded(pool):
				results = append(results, result(Fail, "pool %s is Degraded", pool.Name).about(violation))
			case drain.Paused(pool) && drain.Required(pool):
				results = append(results, result(Fail, "pool %s is paused, and an upgrade waits for it", pool.Name).about(violation))
			case drain.Paused(pool):
				results = append(results, result(Warn, "pool %s is paused, and would stay on the old release", pool.Name).about(violation))
			}
		}
		return worst(results, result(Pass, "no pool is paused or Degraded"))
	}
}

// AllowEveryDrain holds when no PDB would hold up the drain of any node. One
// that is only at zero for now warns.
func AllowEveryDrain() Invariant[Cluster] {
	return func(c Cluster) Result {
		if r, ok := lacks(c.Timeline, "PodDisruptionBudget"); ok {
			return r
		}
		if c.SingleNode {
			return result(Skip, "a single node is not drained")
		}
		var results []Result
		for _, node := range c.Hosts() {
			for _, pod := range drain.Remaining(c.Timeline, node, c.End) {
				results = append(results, c.judgeEviction(pod, c.End).about(c.violation(Eviction, node)))
			}
		}
		for _, budget := range drain.Unseen(c.Timeline, c.End) {
			r := result(Warn, "PDB %s/%s allows no eviction now", budget.Namespace, budget.Name)
			if budget.Status.CurrentHealthy >= budget.Status.ExpectedPods {
				r = result(Fail, "PDB %s/%s allows no eviction although all its pods are healthy", budget.Namespace, budget.Name)
			}
			results = append(results, r.about(c.violation(Budget, budget.Namespace+"/"+budget.Name)))
		}
		healthy := result(Pass, "no PDB stands in the way of a drain")
		if r, ok := lacks(c.Timeline, "Pod"); ok && c.Watched() {
			healthy = r
		} else if !c.HasAll("PodDisruptionBudget") || !c.HasAll("Pod") {
			healthy = result(Skip, "no PDB that was collected stands in the way of a drain, but not all PDBs and pods were")
		}
		return worst(results, healthy)
	}
}

func (c Cluster) judgeEviction(pod drain.Pod, at time.Time) Result {
	switch pod.Hold(c.Timeline, at) {
	case drain.Overlapping:
		return result(Fail, "pod %s/%s is selected by %d PDBs, so it cannot be evicted", pod.Namespace, pod.Name, len(pod.Budgets))
	case drain.Impossible:
		return result(Fail, "PDB %s/%s can never allow an eviction", pod.Namespace, pod.Budgets[0].Name)
	case drain.Exhausted:
		return result(Warn, "PDB %s/%s allows no eviction now", pod.Namespace, pod.Budgets[0].Name)
	}
	return Result{Outcome: Pass}
}
