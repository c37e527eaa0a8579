package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// nodeStaysDown tells a node that is a cause from one that happens to be rebooting.
func (s scene) nodeStaysDown(name string) bool {
	series := s.t.Nodes.Series("", name)
	since := series.Since(s.at, timeline.NodeUnready)
	return s.lasting(since) && (!drain.Updating(series.At(s.at)) || s.at.Sub(since) >= s.violation.Length()/3)
}

func (s scene) nodeDown(name string) Cause {
	cause := Cause{
		Code: NodeNotReady, Confidence: Confirmed, Subject: nodeRef(name), group: "nodes", Summary: "node " + name + " is not ready",
		Missing: "the API cannot say why; only the node's console or journal can: " + s.cli("adm node-logs %s -u kubelet -u crio", name),
		Remedy: steps("look at the machine's console, and get its kubelet running; the upgrade then goes on by itself",
			"power-cycle or replace the machine   (risk: local data; for a control-plane node, first check that etcd keeps its quorum)"),
	}
	series := s.t.Nodes.Series("", name)
	node := series.At(s.at)
	if node == nil {
		cause.Confidence, cause.Missing = Likely, s.uncollected("Node")
		cause.Chain = []Link{s.link(s.get(nodeRef(name)), "an operator's message", "Only operators' messages say that node %s is not ready.", name)}
		return cause
	}
	ready := timeline.NodeReadiness(node)
	cause.since = began(series, s.at, timeline.NodeUnready, ready.LastTransitionTime.Time)
	how := ""
	if last := series.At(s.t.End); last != nil && !timeline.NodeUnready(last) {
		cause.Summary = "node " + name + " was not ready for a time"
	}
	if drain.Managed(node) && drain.Updating(node) && !drain.Draining(node) {
		cause.Summary, how = "node "+name+" has not come back from its reboot", ", since it went down for its update"
		if !s.violation.Open {
			cause.Summary = "node " + name + " was down during its update"
		}
		if wentDownAgain(series, s.at) {
			cause.Summary, how = "node "+name+" came back, then went down again during its update", ", after it had come back once"
		}
	}
	state := describeState(string(ready.Type), string(ready.Status), ready.Reason, ready.Message)
	cause.Chain = []Link{s.link(s.cli("describe node %s", name), state, "Node %s has been unready for %s%s: %s", name, s.age(cause.since), how, state)}
	if s.t.Plain() {
		return s.plainNodeDown(cause, node)
	}
	return cause
}

// wentDownAgain says whether a node that is unready was also unready earlier in the same update.
func wentDownAgain(node *timeline.Series[corev1.Node], at time.Time) bool {
	updating := node.Since(at, drain.Updating)
	downs := node.Spans(at, timeline.NodeUnready)
	return len(downs) > 1 && !downs[len(downs)-2].From.Before(updating)
}

func (s scene) poolLink(pool *mcfgv1.MachineConfigPool) Link {
	status := pool.Status
	return s.link(s.get(poolRef(pool.Name)), fmt.Sprintf("updatedMachineCount %d, unavailableMachineCount %d, degradedMachineCount %d", status.UpdatedMachineCount, status.UnavailableMachineCount, status.DegradedMachineCount),
		"Pool %s has %d of %s updated.", pool.Name, status.UpdatedMachineCount, words.Count(status.MachineCount, "node"))
}

func (s scene) underPool(node string, causes []Cause) []Cause {
	if object := s.t.Nodes.Series("", node).At(s.at); object != nil {
		if pool := drain.PoolOf(s.t, object, s.at); pool != nil {
			return under(causes, s.poolLink(pool))
		}
	}
	return causes
}

// pool explains one that does not finish, or is Degraded.
func (s scene) pool(name string) []Cause {
	series := s.t.Pools.Series("", name)
	pool := series.At(s.at)
	if pool == nil {
		return nil
	}
	var causes []Cause
	if c := drain.PoolCondition(pool, mcfgv1.MachineConfigPoolRenderDegraded); c.Status == corev1.ConditionTrue {
		causes = append(causes, s.updateFailed(poolRef(name), "pool "+name+" cannot render its new config", c.Message))
	}
	draining := false
	for _, node := range drain.Members(s.t, name, s.at) {
		causes = append(causes, s.member(node)...)
		draining = draining || drain.Draining(node)
	}
	if c := drain.PoolCondition(pool, mcfgv1.MachineConfigPoolNodeDegraded); len(causes) == 0 && c.Status == corev1.ConditionTrue {
		causes = s.reportedByPool(name, c.Message)
	}
	switch {
	case pool.Spec.Paused:
		causes = append(causes, s.paused(pool))
	case len(causes) == 0:
		causes = s.starvation(pool)
	case draining:
		return s.withUpcoming(under(causes, s.poolLink(pool)))
	}
	if len(causes) == 0 {
		causes = append(causes, s.unknown(poolRef(name), "pool "+name+" is slow or idle, and no one node is seen to hold it up",
			cmp.Or(s.uncollected("Node"), "the controller's log: "+s.drainLog())))
	}
	return under(causes, s.poolLink(pool))
}

func (s scene) member(node *corev1.Node) []Cause {
	state, reason := drain.Annotation(node, "state"), drain.Annotation(node, "reason")
	failed := state == "Degraded" || state == "Unreconcilable"
	series := s.t.Nodes.Series("", node.Name)
	failedSince := series.Since(s.at, func(n *corev1.Node) bool { return drain.Annotation(n, "state") == state })
	switch {
	case failed && strings.Contains(reason, "failed to drain"):
		// The mark stays for a while after the blocker has gone.
		causes, marked := s.drain(node.Name), s
		marked.at = failedSince
		if depth(causes) < deep && !s.t.Snapshot() && s.at.Sub(failedSince) < s.config.Patience.Duration {
			return marked.drain(node.Name)
		}
		return causes
	case drain.Draining(node) && (failed || s.lasting(series.Since(s.at, drain.Draining))):
		return s.drain(node.Name)
	case drain.Draining(node) && s.t.Snapshot() && series.Since(s.at, drain.Draining).Equal(s.at):
		// Nothing dates this drain, so it may have only just begun.
		causes := s.drain(node.Name)
		for i := range causes {
			if causes[i].Confidence == Confirmed {
				causes[i].Confidence = Likely
			}
		}
		return causes
	case drain.Updating(node) && s.nodeStaysDown(node.Name):
		return []Cause{s.nodeDown(node.Name)}
	case failed:
		cause := s.updateFailed(nodeRef(node.Name), "node "+node.Name+" cannot apply its new config", reason)
		cause.since = failedSince
		cause.ask(mcoNamespace, s.drainers(node.Name))
		return []Cause{cause}
	}
	return nil
}

func (s scene) updateFailed(subject Ref, summary, reason string) Cause {
	reason = words.Excerpt(reason)
	// Nodes that fail in the same way are one cause, though each message may name its node.
	kind, _, _ := strings.Cut(strings.ReplaceAll(reason, subject.Name, ""), ":")
	return Cause{
		Code: NodeUpdateFailed, Confidence: Confirmed, Subject: subject, group: subject.Kind + " " + kind, urgency: afterPatience, Summary: summary + ": " + reason,
		Chain: []Link{s.link(s.get(subject), reason, "%s %s reports: %s", subject.Kind, subject, reason)},
		Remedy: steps("undo the hand edit or fix the MachineConfig that the message names; it is retried by itself",
			"replace the machine   (risk: local data; for a control-plane node, first check that etcd keeps its quorum)"),
	}
}

// reportedByPool has only the pool's summary of its nodes to go on.
func (s scene) reportedByPool(pool, message string) (causes []Cause) {
	for _, match := range failedDrain.FindAllStringSubmatch(message, -1) {
		if s.t.Snapshot() && len(s.pleas(match[1])) > 0 {
			causes = append(causes, s.drain(match[1])...)
		}
	}
	if len(causes) > 0 {
		return causes
	}
	cause := s.updateFailed(poolRef(pool), "a node of pool "+pool+" cannot apply its new config", message)
	if strings.Contains(message, "failed to drain") {
		links := cause.Chain
		cause = s.drainBlocked("a node", nil)
		cause.Subject, cause.group, cause.Chain = poolRef(pool), "", links
	}
	cause.Confidence, cause.Missing = Likely, cmp.Or(s.uncollected("Node", "Pod", "PodDisruptionBudget"), cause.Missing)
	cause.ask(mcoNamespace, s.drainers(""))
	return []Cause{cause}
}

var failedDrain = regexp.MustCompile(`Node ([\w.-]+) is reporting: \\*"failed to drain`)

func (s scene) paused(pool *mcfgv1.MachineConfigPool) Cause {
	return Cause{
		Code: PoolPaused, Confidence: Confirmed, Subject: poolRef(pool.Name), urgency: atOnce,
		since:   s.t.Pools.Series("", pool.Name).Since(s.at, func(p *mcfgv1.MachineConfigPool) bool { return p.Spec.Paused }),
		Summary: fmt.Sprintf("pool %s is paused, so its nodes stay on the old release", pool.Name),
		Chain:   []Link{s.link(s.get(poolRef(pool.Name)), "spec.paused is true", "It is paused, so no node starts its update.")},
		Remedy: steps("leave it, if the pause is deliberate",
			s.cli("patch machineconfigpool %s --type=merge -p %s", pool.Name, `{"spec":{"paused":false}}`)+"   (risk: its nodes drain and reboot at once)"),
	}
}

// starvation explains a pool that starts no node because others use up its maxUnavailable.
func (s scene) starvation(pool *mcfgv1.MachineConfigPool) (causes []Cause) {
	nodes := drain.Starved(s.t, pool, s.at)
	cause := Cause{Code: PoolNoCapacity, Confidence: Confirmed, Subject: poolRef(pool.Name), urgency: atOnce}
	var uncordon []string
	for _, node := range nodes {
		if timeline.NodeUnready(node) {
			causes = append(causes, s.nodeDown(node.Name))
			continue
		}
		cause.Affected = append(cause.Affected, nodeRef(node.Name))
		cause.since = timeline.Latest(cause.since, s.t.Nodes.Series("", node.Name).Since(s.at, drain.Sidelined))
		if node.Spec.Unschedulable {
			uncordon = append(uncordon, s.cli("adm uncordon %s", node.Name)+"   (first ask who cordoned it, and why)")
		} else {
			cause.urgency = afterPatience
			uncordon = append(uncordon, s.cli("describe node %s", node.Name)+"   (relieve its disk or network pressure)")
		}
	}
	link := s.link(s.cli("get nodes"), "spec.unschedulable and the nodes' conditions", "Pool %s may have %s unavailable, and that is used up by nodes that it is not updating.", pool.Name, words.Count(drain.MaxUnavailable(pool), "node"))
	if len(cause.Affected) > 0 {
		state := "cordoned"
		if slices.ContainsFunc(nodes, func(n *corev1.Node) bool { return !n.Spec.Unschedulable }) {
			state = "unavailable"
		}
		cause.Summary = fmt.Sprintf("%s node %s leaves pool %s no room to update", state, words.List(names(cause.Affected)), pool.Name)
		cause.Remedy = steps(append(uncordon[:min(len(uncordon), 3)], "raise the pool's maxUnavailable   (risk: more nodes are down at once; never for the control plane)")...)
		causes = append(causes, cause)
	}
	return under(causes, link)
}
