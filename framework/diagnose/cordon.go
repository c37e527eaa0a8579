package diagnose

import (
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// leftCordoned explains a cordon that outlasts the upgrade. It is a consequence if the node is down, or its drain can never end.
func (s scene) leftCordoned(name string) []Cause {
	node := s.t.Nodes.Series("", name).At(s.at)
	if timeline.NodeUnready(node) {
		return []Cause{s.nodeDown(name)}
	}
	for _, pod := range drain.Remaining(s.t, name, s.at) {
		if pod.Hold(s.t, s.at) >= drain.Impossible {
			return s.drain(name)
		}
	}
	cause := Cause{
		Code: NodeLeftCordoned, Confidence: Confirmed, Subject: nodeRef(name), group: "nodes", priority: lastPriority,
		Summary: "the upgrade left node " + name + " cordoned, so no pod is scheduled to it",
		Chain: []Link{s.link(s.cli("get nodes"), "spec.unschedulable is true", "Node %s is Ready, with a kubelet of %s, and has been cordoned since %s.",
			name, words.Excerpt(node.Status.NodeInfo.KubeletVersion), words.Clock(s.violation.From))},
		Remedy: steps(s.cli("adm uncordon %s", name)+"   (first check that nobody else cordoned it meanwhile)",
			"have the upgrade's script uncordon each node once its new kubelet is ready"),
	}
	// With no command of ours, someone else may have cordoned it.
	if !s.upgrade.Commanded {
		cause.Confidence = Likely
		cause.Missing = "who cordoned it: the API server's audit log"
	}
	return []Cause{cause}
}
