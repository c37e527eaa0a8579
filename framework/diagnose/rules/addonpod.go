package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// addOnPodFailing is the answer for a pod of an add-on when nothing beneath it is wrong.
var addOnPodFailing = Rule{Explains: Kinds{containersFail}, Gives: []Code{codeOperandFailing, codeContainerRestarting}, Look: describeFailingAddOnPod}

func describeFailingAddOnPod(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	workload := facts.WorkloadOf(pod)
	state := facts.StateOf(v, pod)
	since := facts.FailingSince(v, pod)
	remedies := []advice.Remedy{advice.Try(state.Command, "put right what it shows, such as a setting that the new version refuses")}
	// On OpenShift an operator would write the workload back.
	if v.Plain() && workload.Kind != "Pod" {
		undo := v.CLI.Run("-n %s rollout undo %s", workload.Namespace, strings.ToLower(workload.Kind)+"/"+workload.Name)
		remedies = append(remedies, advice.Try(undo, "risk: it goes back to its earlier version, which may not suit the cluster's"))
	}
	cause := &Cause{
		Code: codeOperandFailing, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: since, Owner: workload, Group: facts.WorkloadGroup(pod),
		Summary: fmt.Sprintf("%s fails in pod %s: %s", workload.Name, s.Subject, state.Brief),
		Chain: []Link{v.Link(state.Command, state.Text, "Pod %s of %s %s, on %s, has been unready for %s: %s.",
			pod.Name, workload.Kind, workload, cmp.Or(pod.Spec.NodeName, "no node"), v.Age(since), state.Text)},
		Remedy: advice.Lines(remedies...),
		Logs:   diagnose.LogsOf(pod),
	}
	if slices.ContainsFunc(timeline.Containers(pod), components.CrashLooping) {
		cause.Code = codeContainerRestarting
	}
	if components.Failing(pod, v.Now) {
		cause.Urgency = diagnose.AtOnce
	}
	if !state.Failed {
		cause.Confidence = diagnose.Likely
		cause.Missing = "why it is not ready: " + state.Command
	}
	return diagnose.Because(cause)
}
