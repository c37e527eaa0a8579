package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// podWaitsForNode follows an unschedulable pod to a node that it could use, and that is away.
var podWaitsForNode = Rule{Explains: Kinds{podUnready}, Look: findNodesAway}

func findNodesAway(v View, s Symptom) (findings []Finding) {
	pod := facts.Pod(v, s.Subject)
	verdict, unschedulable := facts.SchedulerVerdict(pod)
	// With none of these, the pod may fit no node at all.
	wouldFit := len(pod.Spec.NodeSelector) > 0 || messages.OthersLackRoom(verdict) || messages.VolumePinned(verdict) || messages.UnderDiskPressure(verdict)
	if !unschedulable || !wouldFit {
		return nil
	}
	since := facts.UnreadySince(v, pod)
	said := words.Excerpt(verdict)
	link := v.Link(v.CLI.DescribePod(s.Subject), "PodScheduled=False", "Pod %s has been unschedulable for %s: %s", s.Subject, v.Age(since), said)
	for _, node := range timeline.At(v.Now, v.Nodes.In("")) {
		if !labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(labels.Set(node.Labels)) {
			continue
		}
		finding := Finding{Links: []Link{link}, VictimSince: since, Inferred: true}
		// A snapshot may not date the cordon, and the pod was evicted before its node went down.
		if v.Snapshot() && drain.Updating(node) {
			finding.VictimSince = since.Add(v.Limits().Drain.Warn.Duration)
		}
		pressure, underPressure := facts.DiskPressure(node)
		switch {
		case timeline.NodeUnready(node) && messages.SomeNodeIsAway(verdict):
			finding.Since = v.Nodes.Series("", node.Name).Since(v.Now, func(n *corev1.Node) bool { return n.Spec.Unschedulable || timeline.NodeUnready(n) })
			finding.Next = []Symptom{nodeMayBeDown.Of(ref.Node(node.Name))}
		case underPressure && messages.UnderDiskPressure(verdict):
			finding.Since = pressure.LastTransitionTime.UTC()
			finding.Next = []Symptom{failsOnNode.Of(ref.Node(node.Name))}
		default:
			continue
		}
		findings = append(findings, finding)
	}
	return findings
}

// podQuotesItsSurroundings asks whether what a pod fails with is its node's disk or the network.
var podQuotesItsSurroundings = Rule{Explains: Kinds{podUnready, containersFail}, Look: askAboutSurroundings}

func askAboutSurroundings(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	state := facts.StateOf(v, pod)
	finding := Finding{Links: []Link{facts.UnreadyLink(v, pod, state)}, Logs: diagnose.LogsOf(pod)}
	pullFails := slices.ContainsFunc(timeline.Containers(pod), components.PullFails)
	// A pod with a claim may have filled its own volume.
	hasExited := func(c corev1.ContainerStatus) bool { return c.LastTerminationState.Terminated != nil }
	hasRun := pod.Status.Phase == corev1.PodRunning || slices.ContainsFunc(pod.Status.InitContainerStatuses, hasExited)
	ownVolume := len(pod.Spec.Volumes) > 0 && hasRun
	node := ref.Node(pod.Spec.NodeName)
	if messages.NoSpace(state.Text) && !ownVolume {
		finding.Next = append(finding.Next, failsOnNode.Of(node).With(state.Text))
	}
	// A kubelet under disk pressure starts no pod.
	if pod.Status.Phase != corev1.PodRunning && !pullFails {
		finding.Next = append(finding.Next, failsOnNode.Of(node))
	}
	if !pod.Spec.HostNetwork && !pullFails {
		failing := timeline.Span{From: facts.FailingSince(v, pod), To: v.Now, Open: true}
		finding.Next = append(finding.Next, noAnswer.Of(s.Subject).With(state.Text).During(failing))
	}
	return diagnose.Found(finding)
}
