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
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeNodeUpdateFailed = Code{
	Name: "NodeUpdateFailed", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "a node or its pool cannot apply the new machine config",
}

var nodeUpdateFailed = Rule{Explains: Kinds{memberHoldsPool}, Gives: []Code{codeNodeUpdateFailed}, Look: findFailedUpdate}

func findFailedUpdate(v View, s Symptom) []Finding {
	failure, failed := facts.FailureOf(v, facts.Node(v, s.Subject.Name))
	if !failed {
		return nil
	}
	cause := updateFailure(v, s.Subject, "node "+s.Subject.Name+" cannot apply its new config", failure.Reason)
	cause.Since = failure.Since
	cause.Logs = facts.DrainerLogs(v, s.Subject.Name)
	return diagnose.Because(cause)
}

var poolCannotRender = Rule{Explains: Kinds{renderFails}, Gives: []Code{codeNodeUpdateFailed}, Look: describeFailedRender}

func describeFailedRender(v View, s Symptom) []Finding {
	return diagnose.Because(updateFailure(v, s.Subject, "pool "+s.Subject.Name+" cannot render its new config", s.Detail))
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
		Remedy:  advice.Lines(advice.Do("undo the hand edit or fix the MachineConfig that the message names; it is retried by itself"), advice.ReplaceMachine),
	}
}
