package facts

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
)

// NodesInOutage sorts the nodes by what their pollers saw of a backend during most of the view's span.
func NodesInOutage(v View, backend string) (cutOff, served []string) {
	for _, b := range availability.FromNodes(v.Timeline, v.Header.Endpoint(backend), v.Span) {
		var up []timeline.Span
		for _, run := range v.NodeProbes[backend][b.Node] {
			if run.Result == recording.ProbeUp {
				up = append(up, timeline.Span{From: run.From, To: run.To})
			}
		}
		switch half := v.Span.Length() / 2; {
		case b.Down > half:
			cutOff = append(cutOff, b.Node)
		case timeline.Total(timeline.Within(v.Span, up)) > half:
			served = append(served, b.Node)
		}
	}
	return cutOff, served
}

// OutageCovering finds an outage of a backend that covers most of the view's span.
func OutageCovering(v View, backend string) (timeline.Span, bool) {
	for _, b := range v.Upgrade.Backends {
		for _, outage := range b.Outages {
			if shared, overlaps := outage.Clip(v.Span); b.Name == backend && overlaps && shared.Length() > v.Span.Length()/2 {
				return outage.Span, true
			}
		}
	}
	return timeline.Span{}, false
}

// justBefore is how long before an outage a change may have to do with it. A change may also be seen a little after it has had its effect.
const justBefore, seenLate = 2 * time.Minute, 5 * time.Second

// NetworkChanges says what happened to a node's network just before the view's span.
func NetworkChanges(v View, node string) (links []diagnose.Link) {
	recent := timeline.Span{From: v.Span.From.Add(-justBefore), To: v.Span.From.Add(seenLate)}
	series := v.Nodes.Series("", node)
	if before, after := series.AtOrFirst(recent.From), series.At(recent.To); before != nil && after != nil {
		was := before.Status.NodeInfo
		now := after.Status.NodeInfo
		switch {
		case was.BootID != now.BootID:
			links = append(links, v.Link(v.CLI.Get(ref.Node(node)), "its boot ID", "Just before, %s had rebooted.", node))
		case was.KubeletVersion != now.KubeletVersion:
			links = append(links, v.Link(v.CLI.Get(ref.Node(node)), "its kubelet's version", "Just before, the kubelet of %s had gone to %s.", node, now.KubeletVersion))
		}
	}
	for _, pod := range timeline.At(recent.To, v.EverOn(node)) {
		if started := lastStart(pod); isOfTheNetwork(pod) && recent.Contains(started) {
			links = append(links, v.Link(v.CLI.DescribePod(ref.Pod(pod)), "its start", "Just before, at %s, pod %s had started there.", words.Clock(started), ref.Pod(pod)))
		}
	}
	if network := v.Upgrade.Operator("network"); network.Started() && overlaps(network.Work, recent) {
		links = append(links, v.Link(v.CLI.Get(ref.Operator("network")), "its versions", "The network operator was updating."))
	}
	return links
}

func isOfTheNetwork(pod *corev1.Pod) bool {
	workload := WorkloadOf(pod)
	inName := func(part string) bool { return strings.Contains(workload.Name, part) }
	return workload.Kind == "DaemonSet" && (inName("kube-proxy") || inName("dns") || slices.ContainsFunc(networkPlugins, inName))
}

// lastStart is that of the pod, or of a container that has been restarted.
func lastStart(pod *corev1.Pod) time.Time {
	started := pod.CreationTimestamp.Time
	for _, container := range pod.Status.ContainerStatuses {
		if ended := container.LastTerminationState.Terminated; ended != nil {
			started = timeline.Latest(started, ended.FinishedAt.Time)
		}
	}
	return started
}

// NoDNSServer says whether the cluster's DNS had no available pod halfway through the view's span.
func NoDNSServer(v View) (diagnose.Link, bool) {
	halfway := v.Span.From.Add(v.Span.Length() / 2)
	for _, server := range []ref.Object{ref.Workload("kube-system", "Deployment/coredns"), ref.Workload("openshift-dns", "DaemonSet/dns-default")} {
		if workload := v.Workloads.Series(server.Namespace, server.WorkloadKey()).At(halfway); workload != nil && workload.Available == 0 {
			return v.Link(v.CLI.Get(server), "its status", "%s %s had no available pod.", server.Kind, server), true
		}
	}
	return diagnose.Link{}, false
}
