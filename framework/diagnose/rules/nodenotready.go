package rules

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeNodeNotReady = Code{
	Name: "NodeNotReady", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a node is not ready, or did not come back from its reboot",
}

var nodeNotReady = Rule{Explains: Kinds{symptom.NodeUnready}, Gives: []Code{codeNodeNotReady}, Look: describeUnreadyNode}

func describeUnreadyNode(v View, s Symptom) []Finding {
	name := s.Subject.Name
	cause := downNode(v, name)
	series := v.Nodes.Series("", name)
	node := series.At(v.Now)
	if node == nil {
		cause.Confidence = diagnose.Likely
		cause.Missing = facts.Uncollected(v, kinds.Node)
		cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), "an operator's message", "Only operators' messages say that node %s is not ready.", name)}
		return diagnose.Because(cause)
	}
	ready := timeline.NodeReadiness(node)
	cause.Since = facts.Began(series, v.Now, timeline.NodeUnready, ready.LastTransitionTime.Time)
	summary, how := describeDowntime(v, series)
	cause.Summary = summary
	state := facts.DescribeState(string(ready.Type), string(ready.Status), ready.Reason, ready.Message)
	finding := Finding{
		Links: []Link{v.Link(v.CLI.Run("describe node %s", name), state, "Node %s has been unready for %s%s: %s", name, v.Age(cause.Since), how, state)},
		Cause: cause,
	}
	if timeline.NodeUnready(node) {
		finding.Next = []Symptom{nodeIsDown.Of(s.Subject).With(ready.Message).During(timeline.Span{From: cause.Since, To: v.Now, Open: true})}
	}
	if !v.Plain() {
		for _, pod := range failingNetworkPods(v, node) {
			finding.Next = append(finding.Next, workloadUnavailable.Of(facts.WorkloadOf(pod)))
		}
		finding.Ignore = []Code{codeNodeNotReady}
		return diagnose.Found(finding)
	}
	if ready.Status == corev1.ConditionFalse {
		cause.Remedy = advice.Lines(advice.Try(v.CLI.KubeletLog(name), "the kubelet runs; put right what the node's condition names"))
	} else if timeline.NodeUnready(node) {
		cause.Summary += ": its kubelet stopped reporting"
		finding.Links = append(finding.Links, lastKubelet(v, node))
	}
	finding.Next = append(finding.Next, beneathPlainNode(v, node)...)
	finding.Victims = []ref.Object{s.Subject}
	return diagnose.Found(finding)
}

func downNode(v View, name string) *Cause {
	cause := &Cause{
		Code: codeNodeNotReady, Confidence: diagnose.Confirmed, Subject: ref.Node(name), Group: "nodes",
		Summary: "node " + name + " is not ready",
		Missing: "the API cannot say why; only the node's console or journal can: " + v.CLI.NodeJournal(name),
		Remedy: advice.Lines(
			advice.Do("look at the machine's console, and get its kubelet running; the upgrade then goes on by itself"),
			advice.Try("power-cycle or replace the machine", advice.ReplaceMachine.Note),
		),
	}
	if v.Plain() {
		cause.Remedy = advice.Lines(
			advice.Try(v.CLI.KubeletLog(name), "shows what stops it, such as a flag or a feature gate that its new version has removed"),
			advice.Do("put that right, and restart the kubelet; if you cannot, put its earlier version back"),
			advice.ReplaceMachine,
		)
	}
	return cause
}

// describeDowntime gives the summary, and a clause that says how the node came to be down.
func describeDowntime(v View, series *timeline.Series[corev1.Node]) (summary, how string) {
	node := series.At(v.Now)
	inReboot := drain.Managed(node) && drain.Updating(node) && !drain.Draining(node)
	atEnd := series.At(v.End)
	switch {
	case inReboot && wentDownAgain(series, v.Now):
		return "node " + node.Name + " came back, then went down again during its update", ", after it had come back once"
	case inReboot && v.Span.Open:
		return "node " + node.Name + " has not come back from its reboot", ", since it went down for its update"
	case inReboot:
		return "node " + node.Name + " was down during its update", ", since it went down for its update"
	case atEnd != nil && !timeline.NodeUnready(atEnd):
		return "node " + node.Name + " was not ready for a time", ""
	}
	return "node " + node.Name + " is not ready", ""
}

// wentDownAgain says whether a node that is unready was also unready earlier in the same update.
func wentDownAgain(node *timeline.Series[corev1.Node], at time.Time) bool {
	updating := node.Since(at, drain.Updating)
	downs := node.Spans(at, timeline.NodeUnready)
	return len(downs) > 1 && !downs[len(downs)-2].From.Before(updating)
}

// lastKubelet says how far the node's upgrade had come.
func lastKubelet(v View, node *corev1.Node) Link {
	version := node.Status.NodeInfo.KubeletVersion
	statement := fmt.Sprintf("Its kubelet last reported version %q.", words.Excerpt(version))
	series := v.Nodes.Series("", node.Name)
	cordoned := series.First(timeline.Span{From: v.Upgrade.Window.From, To: v.Now}, func(n *corev1.Node) bool { return n.Spec.Unschedulable })
	if !cordoned.IsZero() && !v.Snapshot() && series.At(cordoned).Status.NodeInfo.KubeletVersion == version {
		statement = fmt.Sprintf("It was cordoned at %s with a kubelet of %s, and no newer kubelet has reported since.", words.Clock(cordoned), words.Excerpt(version))
	}
	return v.Link(v.CLI.Get(ref.Node(node.Name)), "status.nodeInfo.kubeletVersion", "%s", statement)
}

// beneathPlainNode asks about what can keep a node unready. A missing image is surer than a skew, and a skew than a crash that it may cause.
func beneathPlainNode(v View, node *corev1.Node) []Symptom {
	var withoutImage, crashing []Symptom
	for _, pod := range failingNetworkPods(v, node) {
		if slices.ContainsFunc(timeline.Containers(pod), components.PullFails) {
			withoutImage = append(withoutImage, containersFail.Of(ref.Pod(pod)))
		} else {
			crashing = append(crashing, containersFail.Of(ref.Pod(pod)))
		}
	}
	return slices.Concat(withoutImage, []Symptom{nodeSkewed.Of(ref.Node(node.Name))}, crashing)
}

// failingNetworkPods is empty unless the node is unready for want of a network.
func failingNetworkPods(v View, node *corev1.Node) []*corev1.Pod {
	ready := timeline.NodeReadiness(node)
	if ready.Status != corev1.ConditionFalse || !messages.NoNetworkPlugin(ready.Message) {
		return nil
	}
	return facts.FailingNetworkPods(v, node.Name)
}

// kubeletSilent explains a node that still reads Ready, although its kubelet has stopped.
var kubeletSilent = Rule{Explains: Kinds{symptom.NodeLeftDown}, Gives: []Code{codeNodeNotReady}, Look: findSilentKubelet}

func findSilentKubelet(v View, s Symptom) []Finding {
	name := s.Subject.Name
	node := facts.Node(v, name)
	if node == nil || timeline.NodeUnready(node) {
		return diagnose.Ask(symptom.NodeUnready.Of(s.Subject))
	}
	lease := ref.Object{Kind: "Lease", Namespace: corev1.NamespaceNodeLease, Name: name}
	cause := downNode(v, name)
	cause.Summary = "the kubelet of " + name + " has stopped reporting, although its node still reads Ready"
	cause.Chain = []Link{
		v.Link(v.CLI.Get(lease), "renewTime does not move", "The Lease of node %s has not been renewed for %s.", name, v.Age(v.Span.From)),
		lastKubelet(v, node),
	}
	return diagnose.Because(cause)
}
