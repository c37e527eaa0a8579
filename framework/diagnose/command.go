package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/messages"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/versions"
)

const commandLog = "tail upgrade-command.log"

// command explains an upgrade command that fails or hangs: by what it was left waiting for, or else in its own words.
func (s scene) command() []Cause {
	c := s.t.Command
	how := "did not finish"
	label := "Its last line is"
	said := words.Excerpt(messages.LastLine(c.Tail))
	if c.Exited() {
		how = "failed with " + c.Failure
		label = "It says"
		said = words.Excerpt(messages.CommandError(c.Tail))
	}
	top := s.link(commandLog, cmp.Or(said, "it printed nothing"), "The upgrade command %s. %s: %s", how, label, cmp.Or(said, "(nothing)"))
	if causes := s.heldCommandUp(said); len(causes) > 0 {
		return under(causes, top)
	}
	cause := Cause{
		Code: CommandFailed, Confidence: Confirmed, Subject: Ref{Kind: "Command", Name: "upgrade"}, Summary: "the upgrade command " + how, Chain: []Link{top},
		Missing: "why; no drain, node or pod is seen to have held it up, so only its output can say",
		Remedy:  "read upgrade-command.log in the artifact folder, put right what it names, and go on from the first node that is not done",
	}
	if said != "" {
		cause.Summary += ": " + said
	}
	s.noteRestart(&cause)
	return []Cause{cause}
}

func (s scene) heldCommandUp(said string) (causes []Cause) {
	for _, node := range s.upgrade.Nodes {
		causes = append(causes, s.leftWaiting(node)...)
	}
	if len(causes) > 0 || !s.t.Plain() {
		return causes
	}
	if s.upgrade.APILost() {
		lost := s.upgrade.Interruptions[len(s.upgrade.Interruptions)-1]
		if lost.From.Before(s.violation.To) {
			return []Cause{s.outage(recording.KubeAPI, lost.Span)}
		}
	}
	return s.podsThatNeverStarted(said)
}

// noteRestart says so if the command failed while the only API server was being replaced.
func (s scene) noteRestart(cause *Cause) {
	for _, interruption := range s.upgrade.Interruptions {
		if len(interruption.Replaced) == 0 || !interruption.Contains(s.t.Command.Ended) {
			continue
		}
		cause.Chain = append(cause.Chain, s.link(s.cli("-n %s get pods", components.Namespace), "the probes, and the static pods' replacements",
			"At that moment the only API server was away, for %s from %s, while %s.", words.Duration(interruption.Length()), words.Clock(interruption.From), interruption.Reason()))
		cause.Missing = ""
		cause.Remedy = "if it needed the API, run it again, and have it wait until the control plane's pods are back before its next step"
	}
}

// podsThatNeverStarted explains the pods that the command had made, and that failed until shortly before its end:
// a static pod, which kubeadm then rolls back, or one that its error names, such as that of its health check.
func (s scene) podsThatNeverStarted(said string) (causes []Cause) {
	ran := s.violation.Span
	for _, series := range s.t.Pods.In(components.Namespace) {
		if series.Changes[len(series.Changes)-1].Time.Before(ran.From) {
			continue
		}
		failures := series.Spans(ran.To, components.Failed)
		if len(failures) == 0 {
			continue
		}
		s.at = failures[len(failures)-1].Last()
		pod := series.At(s.at)
		made := series.Since(s.at, func(p *corev1.Pod) bool { return p.UID == pod.UID })
		everReady := !series.First(timeline.Span{From: made, To: s.t.End}, func(p *corev1.Pod) bool { return p.UID == pod.UID && timeline.PodReady(p) }).IsZero()
		if made.Before(ran.From) || everReady || ran.To.Sub(s.at) > s.config.Patience.Duration {
			continue
		}
		named := namesPod(said, pod)
		switch {
		case timeline.Static(pod):
			cause := s.staticPod(pod.Name)
			if !named {
				cause.Confidence = Likely
			}
			causes = append(causes, cause)
		case named:
			causes = append(causes, s.runningAddOnPod(pod, workloadRef(pod)))
		}
	}
	return causes
}

// namesPod says whether a message names a pod, its Job, its workload or its component.
func namesPod(message string, pod *corev1.Pod) bool {
	names := []string{pod.Name, workloadRef(pod).Name, components.Of(pod)}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "Job" {
		names = append(names, owner.Name)
	}
	return slices.ContainsFunc(names, func(name string) bool { return mentions(message, name) })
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
		Code: VersionNotReached, Confidence: Confirmed, priority: lastPriority, Missing: "why the command left it out: " + commandLog,
		Remedy: "have the command upgrade the control plane and every node, and wait until that is done before it exits",
	}
	if object := s.t.Nodes.Series("", node).At(s.t.End); object != nil {
		version := words.Excerpt(object.Status.NodeInfo.KubeletVersion)
		if timeline.NodeUnready(object) {
			return s.nodeDown(node)
		}
		for _, trouble := range s.upgrade.Current() {
			if trouble.Kind == components.Silent && trouble.Name == node && trouble.Last().Length() >= components.LeaseDuration(s.t, node) {
				s.violation.Span = trouble.Last()
				return s.nodeLeftDown(node)
			}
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
