package rules

import (
	"strings"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeNodeUpdateFailed = Code{
	Name: "NodeUpdateFailed", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a node or its pool cannot take its update",
}

var nodeUpdateFailed = Rule{Explains: Kinds{memberHoldsPool}, Gives: []Code{codeNodeUpdateFailed}, Look: findFailedUpdate}

func findFailedUpdate(v View, s Symptom) []Finding {
	failure, failed := facts.FailureOf(v, facts.Node(v, s.Subject.Name))
	if !failed {
		return nil
	}
	cause := updateFailure(v, s.Subject, "node "+s.Subject.Name+" cannot apply its new config", failure.Reason)
	cause.Since = failure.Since
	finding := Finding{Links: cause.Chain, Logs: facts.DrainerLogs(v, s.Subject.Name), Cause: cause}
	cause.Chain = nil
	said := failure.Reason
	if logged := daemonsError(v, s.Subject.Name, failure); logged != "" {
		finding.Links = append(finding.Links, v.Link(v.CLI.NodeJournal(s.Subject.Name), logged, "Its daemon's log has the reason: %s", logged))
		said = logged
		cause.Remedy = advice.Lines(updateRemedy(logged+" "+failure.Reason), advice.ReplaceMachine)
	}
	if messages.NoSpace(said) || messages.UpdateFailureOf(said) == messages.OSImageNotPulled {
		finding.Next = []Symptom{failsOnNode.Of(s.Subject).With(said).During(timeline.Span{From: failure.Since, To: v.Now, Open: true})}
	}
	return diagnose.Found(finding)
}

// daemonsError is rpm-ostree's, for a node that came back on its old OS. Any other reason says all that the log does.
func daemonsError(v View, node string, failure facts.Failure) string {
	if messages.UpdateFailureOf(failure.Reason) != messages.OSImageNotBooted {
		return ""
	}
	line := facts.LogLine(v, facts.Drainers(v, node), "", messages.OSError)
	if facts.LoggedAt(v, line).Before(v.Upgrade.Accepted) {
		return ""
	}
	return messages.WithoutStamp(line)
}

func updateRemedy(reason string) advice.Remedy {
	const force = "touch /run/machine-config-daemon-force on the node"
	switch messages.UpdateFailureOf(reason) {
	case messages.ConfigDeleted:
		return advice.Try("restore that rendered MachineConfig, or set the node's currentConfig annotation to one that exists", "risk: with the wrong one, files that it had are left behind")
	case messages.FileChanged:
		return advice.Try("undo the hand edit of that file, or "+force, "risk: forcing overwrites the file, and reboots the node")
	case messages.OSImageNotBooted:
		return advice.Try("journalctl -b -1 -u ostree-finalize-staged on the node says why it booted its old OS; mend that, and "+force, "risk: the node reboots")
	case messages.OSImageNotPulled:
		return advice.Do("let the node pull the OS image: mend the registry, the mirror, the proxy or the pull secret that the error names; it is retried by itself")
	case messages.PackageConflict:
		return advice.Try("remove the layered package or the extension that the error names (rpm-ostree status shows them)", "risk: the node then goes without it")
	case messages.Unreconcilable:
		return advice.Do("delete or revert the MachineConfig with the change that cannot be made in place; it is retried by itself")
	}
	return advice.Do("mend what the message names, on the node or in its MachineConfig; it is retried by itself")
}

var poolCannotRender = Rule{Explains: Kinds{renderFails}, Gives: []Code{codeNodeUpdateFailed}, Look: describeFailedRender}

func describeFailedRender(v View, s Symptom) []Finding {
	cause := updateFailure(v, s.Subject, "pool "+s.Subject.Name+" cannot render its new config", s.Detail)
	cause.Remedy = "mend or delete the MachineConfig that the message names; it is retried by itself"
	return diagnose.Because(cause)
}

// poolReportsFailedNode has only the pool's summary of its nodes to go on.
var poolReportsFailedNode = Rule{Explains: Kinds{poolHeldUp}, Gives: []Code{codeNodeUpdateFailed}, Look: findReportedFailure}

func findReportedFailure(v View, s Symptom) []Finding {
	degraded := drain.PoolCondition(facts.Pool(v, s.Subject.Name), mcfgv1.MachineConfigPoolNodeDegraded)
	if degraded.Status != corev1.ConditionTrue {
		return nil
	}
	cause := updateFailure(v, s.Subject, "a node of pool "+s.Subject.Name+" cannot apply its new config", degraded.Message)
	cause.Confidence = diagnose.Likely
	cause.Missing = facts.Uncollected(v, kinds.Node, kinds.Pod, kinds.PodDisruptionBudget)
	cause.Logs = facts.DrainerLogs(v, "")
	return diagnose.Because(cause)
}

func updateFailure(v View, subject ref.Object, summary, reason string) *Cause {
	reason = words.Excerpt(reason)
	// Nodes that fail in the same way are one cause, though each message may name its node.
	way, _, _ := strings.Cut(strings.ReplaceAll(reason, subject.Name, ""), ":")
	return &Cause{
		Code: codeNodeUpdateFailed, Confidence: diagnose.Confirmed, Subject: subject, Group: subject.Kind + " " + way, Urgency: diagnose.AfterPatience,
		Summary: summary + ": " + reason,
		Chain:   []Link{v.Link(v.CLI.Get(subject), reason, "%s %s reports: %s", subject.Kind, subject, reason)},
		Remedy:  advice.Lines(updateRemedy(reason), advice.ReplaceMachine),
	}
}
