package rules

import (
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeNodeLeftCordoned = Code{
	Name: "NodeLeftCordoned", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "the upgrade ended and left a node unschedulable",
}

// nodeLeftCordoned takes the cordon for a consequence if the node is down, or its drain can never end.
var nodeLeftCordoned = Rule{Explains: Kinds{symptom.NodeLeftCordoned}, Gives: []Code{codeNodeLeftCordoned}, Look: describeCordon}

func describeCordon(v View, s Symptom) []Finding {
	name := s.Subject.Name
	node := facts.Node(v, name)
	if timeline.NodeUnready(node) {
		return diagnose.Ask(symptom.NodeUnready.Of(s.Subject))
	}
	for _, pod := range drain.Remaining(v.Timeline, name, v.Now) {
		if pod.Hold(v.Timeline, v.Now) >= drain.Impossible {
			return diagnose.Ask(drainHeldUp.Of(s.Subject))
		}
	}
	cause := &Cause{
		Code: codeNodeLeftCordoned, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: "nodes", Priority: diagnose.Last,
		Summary: "the upgrade left node " + name + " cordoned, so no pod is scheduled to it",
		Chain: []Link{v.Link(v.CLI.Run("get nodes"), "spec.unschedulable is true", "Node %s is Ready, with a kubelet of %s, and has been cordoned since %s.",
			name, words.Excerpt(node.Status.NodeInfo.KubeletVersion), words.Clock(v.Span.From))},
		Remedy: advice.Lines(
			advice.Try(v.CLI.Uncordon(name), "first check that nobody else cordoned it meanwhile"),
			advice.Do("have the upgrade's script uncordon each node once its new kubelet is ready"),
		),
	}
	// With no command of ours, someone else may have cordoned it.
	if !v.Upgrade.Commanded {
		cause.Confidence = diagnose.Likely
		cause.Missing = "who cordoned it: the API server's audit log"
	}
	return diagnose.Because(cause)
}
