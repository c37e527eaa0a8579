package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// DrainWithin holds when every node's drain ends within budget.
func DrainWithin(budget config.Budget) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unstarted("Node"); ok {
			return r
		}
		if u.timeline.SingleNode {
			return result(Skip, "a single node is not drained")
		}
		if !u.timeline.Watched() && !u.Plain && !slices.ContainsFunc(u.Nodes, func(n drain.Node) bool { return n.Managed }) {
			return result(Skip, "no node is updated by a machine-config operator")
		}
		var results []Result
		var longest time.Duration
		var excuse Excuse
		drains := 0
		for _, node := range u.Nodes {
			for _, span := range node.Drains {
				results = append(results, u.judgeDrain(node.Name, span, budget))
				if drains++; span.Length() > longest {
					longest, excuse = span.Length(), u.Delay(Drain, node.Name, span)
				}
			}
			blind := hidden(u, "Node", u.timeline.Nodes.Series("", node.Name), func(before, after *corev1.Node) bool {
				return drain.Annotation(before, "currentConfig") != drain.Annotation(after, "currentConfig") || before.Status.NodeInfo.KubeletVersion != after.Status.NodeInfo.KubeletVersion
			})
			results = append(results, grade("no drain of "+node.Name+" was seen to be slow", 0, blind, budget))
		}
		healthy := result(Pass, "%s, the longest %s", words.Count(drains, "drain"), words.Duration(longest))
		if drains == 0 {
			healthy = result(Pass, "no node was drained")
			if !u.None && u.Finished.IsZero() && u.cutShort() == "" {
				healthy = result(Skip, "the upgrade ended before any node was drained")
			}
		}
		if u.Estimated && drains > 0 {
			healthy = result(Skip, "%s under way, and not known to be late", words.Count(drains, "drain"))
		} else if u.Estimated {
			healthy = result(Pass, "no node is draining now")
		}
		healthy.Message += excuse.note()
		healthy.Took = longest
		return u.throughout(worst(results, healthy))
	}
}

func (u *Upgrade) judgeDrain(node string, span timeline.Span, budget config.Budget) Result {
	what := fmt.Sprintf("the drain of %s took %s", node, words.Duration(span.Length()))
	if span.Open {
		what = fmt.Sprintf("%s is still draining after %s", node, words.Duration(span.Length()))
		var names []string
		for _, pod := range drain.Remaining(u.timeline, node, span.To) {
			names = append(names, pod.Namespace+"/"+pod.Name)
		}
		if len(names) > 0 {
			what += " (" + words.List(names) + " left)"
		}
	}
	r := u.gradeWait(what, u.violation(Drain, node, span), "Node", budget)
	if span.Open && u.Stalled && r.Outcome != Fail {
		r = result(Fail, "%s, and the upgrade has stalled", what)
	}
	// A snapshot has no later look, so it tells at once of what cannot heal alone.
	if u.Estimated && r.Outcome == Pass && slices.ContainsFunc(drain.Remaining(u.timeline, node, span.To), func(pod drain.Pod) bool {
		return pod.Hold(u.timeline, span.To) >= drain.Impossible
	}) {
		r = result(Warn, "%s, and a PDB will never let it end", what)
	}
	if u.Estimated && u.Plain && r.Outcome != Fail && slices.ContainsFunc(drain.Remaining(u.timeline, node, span.To), func(pod drain.Pod) bool {
		return pod.Blocked(u.timeline, cmp.Or(budget.Warn, budget.Fail).Duration)
	}) {
		r = result(Fail, "%s, and is blocked", what)
	}
	r = r.about(u.violation(Drain, node, span))
	if span.Open && u.Finished.IsZero() && !u.commandFailed() {
		return u.unfinished(r)
	}
	return r
}

// UpdatePoolsWithin holds when every pool takes all its nodes to the new
// config, within perRound for each batch of nodes, and none is ever Degraded.
func UpdatePoolsWithin(perRound config.Duration) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unstarted("MachineConfigPool"); ok {
			return r
		}
		if len(u.Pools) == 0 {
			return result(Skip, "the cluster has no machine config pools")
		}
		var results []Result
		var names []string
		healthy := Result{Outcome: Pass}
		for _, pool := range u.Pools {
			r := u.judgePool(pool, config.Budget{Fail: config.Duration{Duration: perRound.Duration * time.Duration(pool.Rounds)}})
			if r.Outcome == Skip {
				healthy.Outcome = Skip
			}
			results, names, healthy.Took = append(results, r), append(names, r.Message), max(healthy.Took, r.Took)
		}
		healthy.Message = words.List(names)
		return worst(results, healthy)
	}
}

func (u *Upgrade) judgePool(pool drain.Pool, budget config.Budget) Result {
	count := fmt.Sprintf("%d of %s updated", pool.Updated, words.Count(pool.Machines, "node"))
	violation := u.violation(Pool, pool.Name, pool.Work)
	pool.Degraded = u.unexplained(Pool, pool.Name, pool.Degraded)
	switch {
	case len(pool.Degraded) > 0:
		violation.Span = pool.Degraded[len(pool.Degraded)-1]
		return result(Fail, "pool %s was Degraded for %s, and has %s", pool.Name, words.Duration(timeline.Total(pool.Degraded)), count).about(violation)
	case pool.Done && pool.Work.From.IsZero():
		return grade("pool "+pool.Name+u.wording(" had nothing to update", " was up to date after the upgrade"), 0, u.blindEdges("MachineConfigPool", u.Quiet), budget)
	case pool.Done:
		return u.gradeWait(fmt.Sprintf("pool %s took %s", pool.Name, words.Duration(pool.Work.Length())), violation, "MachineConfigPool", budget).about(violation)
	case pool.Paused:
		violation.Span = u.Applying()
		if pool.Work.Open {
			return result(Warn, "pool %s is paused with %s", pool.Name, count).about(violation)
		}
		return result(Warn, "pool %s is paused, so it will not update", pool.Name).about(violation)
	case !pool.Work.Open && u.cutShort() == "":
		return result(Skip, u.wording("the upgrade ended before it reached pool %s", "pool %s is not updating now"), pool.Name)
	case !pool.Work.Open:
		return u.unfinished(result(Pass, "pool %s had not started", pool.Name))
	}
	what := fmt.Sprintf("pool %s has %s after %s", pool.Name, count, words.Duration(pool.Work.Length()))
	r := u.gradeWait(what, violation, "MachineConfigPool", budget)
	if u.Stalled && r.Outcome != Fail {
		r = result(Fail, "%s, and has stalled", what)
	}
	if u.Estimated && r.Outcome == Pass && len(drain.Starved(u.timeline, u.timeline.Pools.Series("", pool.Name).At(u.Window.To), u.Window.To)) > 0 {
		r = result(Warn, "%s, and no room to update another", what)
	}
	return u.unfinished(r.about(violation))
}

// KeepNodesReady holds when each node goes unready at most once, only while it is being updated, and comes back.
func KeepNodesReady() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unstarted("Node"); ok {
			return r
		}
		if u.Estimated && u.Plain {
			return result(Skip, "only a recording shows when nodes went unready")
		}
		var results []Result
		reboots := 0
		for _, node := range u.Nodes {
			results, reboots = append(results, u.judgeReadiness(node)...), reboots+len(node.Reboots)
		}
		healthy := u.wording("%d of %s went unready, each once and while being updated", "%d of %s went unready while being updated and are so now; no other has since the upgrade began")
		return u.throughout(worst(results, result(Pass, healthy, reboots, words.Count(len(u.Nodes), "node"))))
	}
}

func (u *Upgrade) judgeReadiness(node drain.Node) (results []Result) {
	fail := func(span timeline.Span, how string) {
		r := result(Fail, "%s was unready for %s from %s, %s", node.Name, words.Duration(span.Length()), words.Clock(span.From), how)
		results = append(results, r.about(u.violation(NodeReadiness, node.Name, span)))
	}
	for _, span := range u.unexplained(NodeReadiness, node.Name, node.Lapses) {
		fail(span, "while it was not being updated")
	}
	var configs []string
	for _, span := range u.unexplained(NodeReadiness, node.Name, node.Reboots) {
		// A superseded hop may still take the node to its own config first.
		config := drain.Annotation(u.timeline.Nodes.Series("", node.Name).At(span.From), "desiredConfig")
		again := len(configs) > 0 && (!u.Supersedes || slices.Contains(configs, config))
		if configs = append(configs, config); again {
			fail(span, "after it had already gone unready once")
		} else if span.Open && (u.Stalled || u.Concluded()) {
			fail(span, "and did not come back from its update")
		}
	}
	blind := hidden(u, "Node", u.timeline.Nodes.Series("", node.Name), func(before, after *corev1.Node) bool {
		b, a := timeline.NodeReadiness(before), timeline.NodeReadiness(after)
		// The same status with a new transition time is an episode that we missed. A single node takes the API down with it.
		ownReboot := u.timeline.SingleNode && drain.Updating(before) && before.Status.NodeInfo.BootID != after.Status.NodeInfo.BootID
		return b.Status == a.Status && !b.LastTransitionTime.Equal(&a.LastTransitionTime) && !ownReboot
	})
	if blind >= time.Second {
		results = append(results, result(Inconclusive, "%s may have been unready during %s that went unseen", node.Name, words.Duration(blind)))
	}
	return results
}
