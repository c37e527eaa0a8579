package rules

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var codePayloadRetrievalFailed = Code{
	Name: "PayloadRetrievalFailed", Family: diagnose.RequestFamily, Depth: diagnose.Explains,
	Meaning: "the release image could not be downloaded or loaded",
}

var payloadRetrievalFailed = Rule{Explains: Kinds{refusalUnexplained, downloadSlow}, Gives: []Code{codePayloadRetrievalFailed}, Look: findFailedRetrieval}

var retrievalReasons = []string{"RetrievePayload", "LoadPayload", "UpdatePayloadRetrievalFailed"}

func findFailedRetrieval(v View, s Symptom) []Finding {
	cause := &Cause{
		Code: codePayloadRetrievalFailed, Confidence: diagnose.Likely, Subject: s.Subject, Group: "release",
		Summary: "the release image is slow to retrieve",
		Missing: "the retrieval pod and its events: " + v.CLI.Run("-n %s get pods,events", acknowledgement.Namespace),
		Remedy:  "check that control-plane nodes can pull the image: registry, pull secret, mirrors, proxy; it retries by itself, and --force does not help",
	}
	if s.Kind == refusalUnexplained {
		if !slices.Contains(retrievalReasons, facts.Refusal(v).Reason) {
			return nil
		}
		cause.Summary = "the release image could not be retrieved"
		cause.Confidence = diagnose.Confirmed
		cause.Urgency = diagnose.AtOnce
	}
	finding := Finding{Cause: cause}
	// The attempt that failed or took long is the one to show; a later one may have worked.
	for _, series := range acknowledgement.Retrievals(v.Timeline, v.Upgrade.Hop) {
		unfinished := series.Spans(v.Now, func(pod *corev1.Pod) bool { return pod.Status.Phase != corev1.PodSucceeded })
		attempts := timeline.Within(v.Upgrade.Window, unfinished)
		if len(attempts) == 0 {
			continue
		}
		attempt := attempts[0]
		failed := addRetrievalPod(v.At(attempt.Last()), cause, series.At(attempt.Last()), attempt)
		if failed {
			pod := series.At(attempt.Last())
			finding.Earlier = attempt.Last()
			finding.Logs = diagnose.LogsOf(pod)
			finding.Next = []Symptom{podCannotRun.Of(ref.Pod(pod))}
			if said := facts.StateOf(v.At(attempt.Last()), pod).Text; messages.NoSpace(said) {
				finding.Next = append(finding.Next, failsOnNode.Of(ref.Node(pod.Spec.NodeName)).With(said))
			}
		}
		if failed || attempt.Length() >= min(v.Upgrade.Acknowledgement.Wait.Length()/3, v.Patience()) {
			break
		}
	}
	return diagnose.Found(finding)
}

func addRetrievalPod(v View, cause *Cause, pod *corev1.Pod, attempt timeline.Span) (failed bool) {
	state := facts.StateOf(v, pod)
	cause.Subject = ref.Pod(pod)
	cause.Chain = []Link{v.Link(v.CLI.DescribePod(ref.Pod(pod)), state.Text,
		"Pod %s, which downloads the release, had not finished after %s: %s.", ref.Pod(pod), words.Duration(attempt.Length()), state.Text)}
	if !state.Failed {
		cause.Missing = "why the pod does not finish; the kubelet's log would say: " + v.CLI.KubeletLog(cmp.Or(pod.Spec.NodeName, "NODE"))
		return false
	}
	cause.Summary = fmt.Sprintf("pod %s cannot retrieve the release image: %s", ref.Pod(pod), state.Brief)
	cause.Missing = ""
	if slices.ContainsFunc(timeline.Containers(pod), hasRun) && !slices.ContainsFunc(timeline.Containers(pod), components.PullFails) {
		cause.Remedy = advice.Lines(advice.Try(state.Command, "the image has been pulled; put right what this shows on node "+pod.Spec.NodeName+", and it retries by itself"))
	}
	cause.Confidence = diagnose.Confirmed
	cause.Urgency = max(cause.Urgency, diagnose.AfterPatience)
	cause.Since = attempt.From
	return true
}

func hasRun(c corev1.ContainerStatus) bool { return c.RestartCount > 0 || c.State.Terminated != nil }
