package rules

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

var codeVersionNotReached = Code{
	Name: "VersionNotReached", Family: diagnose.OtherFamily, Depth: diagnose.Explains,
	Meaning: "the upgrade command succeeded, but left an API server or a kubelet on another version",
}

var versionNotReached = Rule{Explains: Kinds{symptom.VersionBehind}, Gives: []Code{codeVersionNotReached}, Look: describeUnreachedVersion}

func describeUnreachedVersion(v View, s Symptom) []Finding {
	expected := v.Upgrade.ExpectVersion
	cause := &Cause{
		Code: codeVersionNotReached, Confidence: diagnose.Confirmed, Subject: s.Subject, Priority: diagnose.Last,
		Missing: "why the command left it out: " + advice.CommandLog,
		Remedy:  "have the command upgrade the control plane and every node, and wait until that is done before it exits",
	}
	if s.Subject.Kind != kinds.Node.Kind {
		version := words.Excerpt(words.List(versions.Behind(expected, versions.Servers(v.Timeline, v.Span.From))))
		cause.Summary = "the upgrade command succeeded, but left an API server on " + version
		cause.Chain = []Link{v.Link(v.CLI.Run("version"), "/version, over several new connections", "An API server reports %s, and %s is expected.", version, expected)}
		return diagnose.Because(cause)
	}
	node := facts.Node(v.At(v.End), s.Subject.Name)
	version := words.Excerpt(node.Status.NodeInfo.KubeletVersion)
	cause.Group = "kubelets"
	cause.Summary = fmt.Sprintf("the upgrade command succeeded, but left the kubelet of %s on %s", node.Name, version)
	cause.Chain = []Link{v.Link(v.CLI.Run("get nodes"), "status.nodeInfo.kubeletVersion", "Node %s reports %s, and %s is expected.", node.Name, version, expected)}
	return diagnose.Found(Finding{Next: downtimeOf(v, node), Cause: cause})
}

// downtimeOf is empty for a node whose kubelet runs. One that does not run cannot report its new version.
func downtimeOf(v View, node *corev1.Node) []Symptom {
	if timeline.NodeUnready(node) {
		return []Symptom{symptom.NodeUnready.Of(ref.Node(node.Name))}
	}
	for _, trouble := range v.Upgrade.Current() {
		silent := trouble.Kind == components.Silent && trouble.Name == node.Name
		if silent && trouble.Last().Length() >= components.LeaseDuration(v.Timeline, node.Name) {
			return []Symptom{symptom.NodeLeftDown.Of(ref.Node(node.Name)).During(trouble.Last())}
		}
	}
	return nil
}
