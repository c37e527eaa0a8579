package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

const commandLog = "tail upgrade-command.log"

// command explains an upgrade command that fails or hangs: by a drain or a node that it was left waiting for, or else in its own words.
func (s scene) command() []Cause {
	c := s.t.Command
	var said string
	for line := range strings.Lines(c.Tail) {
		said = cmp.Or(words.Excerpt(line), said)
	}
	how := "did not finish"
	if c.Exited() {
		how = "failed with " + c.Failure
	}
	top := s.link(commandLog, cmp.Or(said, "it printed nothing"), "The upgrade command %s. Its last line is: %s", how, cmp.Or(said, "(none)"))
	var causes []Cause
	for _, node := range s.upgrade.Nodes {
		causes = append(causes, s.leftWaiting(node)...)
	}
	if len(causes) > 0 {
		return under(causes, top)
	}
	cause := Cause{
		Code: CommandFailed, Confidence: Confirmed, Subject: Ref{Kind: "Command", Name: "upgrade"}, Summary: "the upgrade command " + how, Chain: []Link{top},
		Missing: "why; no drain or node is seen to have held it up, so only its output can say",
		Remedy:  "read upgrade-command.log in the artifact folder, and look for nodes that were left cordoned",
	}
	if said != "" {
		cause.Summary += ": " + said
	}
	return []Cause{cause}
}

// leftWaiting explains a node's drain that never got rid of its pods, or its being down when the command ended.
func (s scene) leftWaiting(node drain.Node) (causes []Cause) {
	if n := len(node.Reboots); n > 0 && node.Reboots[n-1].Contains(s.at) {
		cause := s.nodeDown(node.Name)
		cause.Confidence = Likely // the command may have ended for a reason of its own
		return []Cause{cause}
	}
	if len(node.Drains) == 0 {
		return nil
	}
	// A script may uncordon the node on its way out.
	last := node.Drains[len(node.Drains)-1]
	if s.at.Sub(last.To) > s.config.Patience.Duration {
		return nil
	}
	left := drain.Remaining(s.t, node.Name, s.at)
	s.at = timeline.Earliest(s.at, last.Last())
	s.violation.Span = timeline.Span{From: last.From, To: s.at, Open: true}
	for _, pod := range drain.Remaining(s.t, node.Name, s.at) {
		if !slices.ContainsFunc(left, func(p drain.Pod) bool { return podRef(p.Pod) == podRef(pod.Pod) && p.UID == pod.UID }) {
			continue // it went before the command ended
		}
		// A PDB is at zero for a moment in every healthy drain, so the command has to have complained or the hold to have lasted.
		if s.complainedOf(pod) || pod.Hold(s.t, s.at) >= drain.Impossible || s.violation.Length() >= s.config.Patience.Duration {
			return slices.DeleteFunc(s.drain(node.Name), func(c Cause) bool { return c.Code == DrainBlocked })
		}
	}
	return nil
}

// complainedOf says whether the command logged an error about the step that a pod is at: its eviction, or its termination.
func (s scene) complainedOf(pod drain.Pod) bool {
	complaint := "error when evicting"
	if pod.DeletionTimestamp != nil {
		complaint = "error when waiting"
	}
	return s.drainerLine(pod.Spec.NodeName, func(line string) bool { return strings.Contains(line, complaint) && mentions(line, pod.Name) }) != ""
}

// versionNotReached is about a node or, with no name, an API server.
func (s scene) versionNotReached(node string) Cause {
	expected := s.upgrade.ExpectVersion
	cause := Cause{
		Code: VersionNotReached, Confidence: Confirmed, Missing: "why the command left it out: " + commandLog,
		Remedy: "have the command upgrade the control plane and every node, and wait until that is done before it exits",
	}
	if object := s.t.Nodes.Series("", node).At(s.t.End); object != nil {
		version := words.Excerpt(object.Status.NodeInfo.KubeletVersion)
		if timeline.NodeUnready(object) {
			return s.nodeDown(node)
		}
		cause.Subject, cause.group = nodeRef(node), "kubelets"
		cause.Summary = fmt.Sprintf("the upgrade command succeeded, but left the kubelet of %s on %s", node, version)
		cause.Chain = []Link{s.link(s.cli("get nodes"), "status.nodeInfo.kubeletVersion", "Node %s reports %s, and %s is expected.", node, version, expected)}
		return cause
	}
	version := words.Excerpt(words.List(versions.Behind(expected, versions.Servers(s.t, s.violation.From))))
	cause.Subject, cause.Summary = Ref{Kind: "Backend", Name: recording.KubeAPI}, "the upgrade command succeeded, but left an API server on "+version
	cause.Chain = []Link{s.link(s.cli("version"), "/version, over several new connections", "An API server reports %s, and %s is expected.", version, expected)}
	return cause
}
