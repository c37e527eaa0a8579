package rules

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

var (
	codeOperatorPodFailing = Code{
		Name: "OperatorPodFailing", Family: diagnose.OperatorFamily, Depth: diagnose.Explains,
		Meaning: "an operator's own pod crashes, is not ready or cannot be created",
	}
	codeOperandFailing = Code{
		Name: "OperandFailing", Family: diagnose.OperatorFamily, Depth: diagnose.Explains,
		Meaning: "a pod that an operator, an add-on in kube-system or a PDB needs fails or cannot be created",
	}
)

var operatorPodFailing = Rule{Explains: operatorTrouble, Gives: []Code{codeOperatorPodFailing}, Look: findFailingOperatorPods}

func findFailingOperatorPods(v View, s Symptom) (findings []Finding) {
	o := facts.OperatorNamed(v, s.Subject.Name)
	role := podRole{code: codeOperatorPodFailing, name: "operator " + o.Name, owner: o.Ref, missed: len(o.Complaints) > 0}
	for _, pod := range o.OwnPods() {
		if finding, failing := failingPod(v, pod, role); failing {
			findings = append(findings, finding)
		}
	}
	return findings
}

var operandFailing = Rule{Explains: operatorTrouble, Gives: []Code{codeOperandFailing}, Look: findFailingOperands}

func findFailingOperands(v View, s Symptom) (findings []Finding) {
	o := facts.OperatorNamed(v, s.Subject.Name)
	for _, pod := range o.OperandPods() {
		if timeline.PodReady(pod) {
			continue
		}
		related, certain := waitsFor(v, o, pod)
		role := podRole{code: codeOperandFailing, name: "an operand of " + o.Name, owner: o.Ref, missed: len(o.Complaints) > 0, inferred: !certain}
		if finding, failing := failingPod(v, pod, role); related && failing {
			findings = append(findings, finding)
		}
	}
	return findings
}

// reactionTime is the longest that an operator takes to complain about a failing pod.
const reactionTime = 30 * time.Minute

// waitsFor says whether a pod has anything to do with the operator's state. Its
// namespace alone is not enough: there may be a pod that has been failing for weeks.
func waitsFor(v View, o *facts.Operator, pod *corev1.Pod) (related, certain bool) {
	named := messages.Names(o.Messages())
	if slices.Contains(named, pod.Name) || slices.Contains(named, facts.WorkloadOf(pod).Name) {
		return true, true
	}
	since := facts.UnreadySince(v, pod)
	if len(o.Complaints) > 0 {
		complained := o.Complaints[0].LastTransitionTime.Time
		return timeline.Span{From: complained.Add(-reactionTime), To: complained.Add(time.Second)}.Contains(since), false
	}
	if o.Behind() && o.GotNewSpec(v.Workloads.Series(pod.Namespace, timeline.WorkloadOf(pod))) {
		return true, true
	}
	return since.After(v.Upgrade.Accepted), false
}

var replacementFailing = Rule{Explains: Kinds{replacementUnready}, Gives: []Code{codeOperandFailing}, Look: findFailingReplacements}

func findFailingReplacements(v View, s Symptom) (findings []Finding) {
	role := podRole{code: codeOperandFailing, name: "the replacement of a deleted pod", owner: s.Subject}
	for _, pod := range facts.PodsOf(v, s.Subject) {
		isReplacement := !facts.UnreadySince(v, pod).Before(v.Span.From)
		if finding, failing := failingPod(v, pod, role); isReplacement && failing {
			findings = append(findings, finding)
		}
	}
	return findings
}

var workloadPodFailing = Rule{Explains: Kinds{workloadUnavailable}, Gives: []Code{codeOperandFailing}, Look: findFailingWorkloadPods}

func findFailingWorkloadPods(v View, s Symptom) (findings []Finding) {
	role := podRole{code: codeOperandFailing, name: s.Subject.Name, owner: s.Subject}
	for _, pod := range facts.PodsOf(v, s.Subject) {
		if finding, failing := failingPod(v, pod, role); failing {
			findings = append(findings, finding)
		}
	}
	return findings
}

// podRole is what a pod is to whoever waits for it.
type podRole struct {
	code  Code
	name  string
	owner ref.Object
	// missed is set if the owner complains, and inferred if nothing shows that it waits for this pod.
	missed, inferred bool
}

func failingPod(v View, pod *corev1.Pod, role podRole) (Finding, bool) {
	since := facts.FailingSince(v, pod)
	if since.IsZero() || pod.DeletionTimestamp != nil {
		return Finding{}, false
	}
	finding := Finding{Since: since, Next: []Symptom{podUnready.Of(ref.Pod(pod))}, Inferred: role.inferred}
	state := facts.StateOf(v, pod)
	// A pod that is only starting is slow, until nothing moves or its owner complains.
	if !state.Failed && !v.Upgrade.Stalled && !role.missed {
		return finding, true
	}
	finding.Cause = &Cause{
		Code: role.code, Confidence: diagnose.Likely, Subject: ref.Pod(pod), Owner: role.owner, Group: facts.WorkloadGroup(pod), Since: facts.UnreadySince(v, pod),
		Summary: fmt.Sprintf("%s fails in pod %s: %s", role.name, ref.Pod(pod), state.Brief),
		Chain:   []Link{facts.UnreadyLink(v, pod, state)},
		Remedy: advice.Lines(
			advice.Try(state.Command, "put right what it shows; the upgrade then goes on by itself"),
			facts.DeleteRemedy(v, pod, "starts it afresh"),
		),
		Logs: diagnose.LogsOf(pod),
	}
	if state.Failed {
		finding.Cause.Urgency = diagnose.AfterPatience
	}
	if state.Failed && !role.inferred {
		finding.Cause.Confidence = diagnose.Confirmed
	}
	return finding, true
}
