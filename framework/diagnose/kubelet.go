package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// plainNodeDown words an unready node's cause for a plain cluster, or gives the cause beneath it.
func (s scene) plainNodeDown(cause Cause, node *corev1.Node) Cause {
	journal := s.cli("adm node-logs %s -u kubelet", node.Name)
	ready := timeline.NodeReadiness(node)
	cause.Remedy = steps(journal+"   (shows what stops it, such as a flag or a feature gate that its new version has removed)",
		"put that right, and restart the kubelet; if you cannot, put its earlier version back",
		"replace the machine   (risk: local data; for a control-plane node, first check that etcd keeps its quorum)")
	if ready.Status == corev1.ConditionFalse {
		cause.Remedy = journal + "   (the kubelet runs; put right what the node's condition names)"
	} else if timeline.NodeUnready(node) {
		cause.Summary += ": its kubelet stopped reporting"
		cause.Chain = append(cause.Chain, s.lastKubelet(node))
	}
	if deeper, ok := s.beneathNode(node); ok {
		deeper = withVictim(deeper, nodeRef(node.Name))
		return under([]Cause{deeper}, cause.Chain...)[0]
	}
	return cause
}

// lastKubelet says how far the node's upgrade had come.
func (s scene) lastKubelet(node *corev1.Node) Link {
	version := words.Excerpt(node.Status.NodeInfo.KubeletVersion)
	statement := fmt.Sprintf("Its kubelet last reported version %q.", version)
	series := s.t.Nodes.Series("", node.Name)
	cordoned := series.First(timeline.Span{From: s.upgrade.Window.From, To: s.at}, func(n *corev1.Node) bool { return n.Spec.Unschedulable })
	if !cordoned.IsZero() && !s.t.Snapshot() && series.At(cordoned).Status.NodeInfo.KubeletVersion == node.Status.NodeInfo.KubeletVersion {
		statement = fmt.Sprintf("It was cordoned at %s with a kubelet of %s, and no newer kubelet has reported since.", words.Clock(cordoned), version)
	}
	return s.link(s.get(nodeRef(node.Name)), "status.nodeInfo.kubeletVersion", "%s", statement)
}

// beneathNode finds what keeps a node unready: a version that cannot work, or the pod that should give it a network.
func (s scene) beneathNode(node *corev1.Node) (Cause, bool) {
	ready := timeline.NodeReadiness(node)
	noNetwork := ready.Status == corev1.ConditionFalse && strings.Contains(ready.Message, "NetworkPluginNotReady")
	var failing []*corev1.Pod
	if noNetwork {
		failing = s.failingNetworkPods(node.Name)
	}
	for _, pod := range failing {
		if cause, ok := s.imageUnavailable(pod); ok {
			return cause, true
		}
	}
	for _, skew := range components.Skews(components.Instances(s.t)) {
		// A kubelet that is silent and too old has more likely been dead since before the upgrade.
		kubelet := skew.Component == components.Kubelet && (skew.Behind() < 0 || ready.Status == corev1.ConditionFalse)
		proxy := skew.Component == components.Proxy && noNetwork
		if skew.Node == node.Name && (kubelet || proxy) {
			cause := s.skewCause(skew)
			cause.Confidence = Likely
			return cause, true
		}
	}
	if len(failing) > 0 {
		return s.runningAddOnPod(failing[0], workloadRef(failing[0])), true
	}
	return Cause{}, false
}

// networkPlugins are parts of the names of the DaemonSets that give a node its pod network.
var networkPlugins = []string{"antrea", "aws-node", "calico", "canal", "cilium", "cni", "flannel", "kindnet", "kube-ovn", "kube-router", "multus", "ovnkube", "weave"}

// failingNetworkPods looks in every namespace, since many plugins have one of their own.
func (s scene) failingNetworkPods(node string) (pods []*corev1.Pod) {
	for _, pod := range timeline.At(s.at, s.t.EverOn(node)) {
		daemonSet, isDaemon := strings.CutPrefix(timeline.WorkloadOf(pod), "DaemonSet/")
		plugin := slices.ContainsFunc(networkPlugins, func(part string) bool { return strings.Contains(daemonSet, part) })
		if isDaemon && plugin && components.Failing(pod, s.at) {
			pods = append(pods, pod)
		}
	}
	return pods
}

// nodeLeftDown explains a node that is unready or, while it still reads Ready, has a kubelet that has gone silent.
func (s scene) nodeLeftDown(name string) Cause {
	node := s.t.Nodes.Series("", name).At(s.at)
	cause := s.nodeDown(name)
	if node == nil || timeline.NodeUnready(node) {
		return cause
	}
	lease := Ref{Kind: "Lease", Namespace: corev1.NamespaceNodeLease, Name: name}
	cause.Summary = "the kubelet of " + name + " has stopped reporting, although its node still reads Ready"
	cause.Chain = []Link{
		s.link(s.get(lease), "renewTime does not move", "The Lease of node %s has not been renewed for %s.", name, s.age(s.violation.From)),
		s.lastKubelet(node),
	}
	return cause
}
