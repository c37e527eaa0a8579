package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
)

var codeCanaryDisrupted = Code{
	Name: "CanaryDisrupted", Family: diagnose.OtherFamily, Depth: diagnose.Explains,
	Meaning: "a canary lost its last ready pod, was changed or removed, or did not become ready again",
}

var canaryLostLastPod = Rule{Explains: Kinds{symptom.CanaryBelowBudget}, Gives: []Code{codeCanaryDisrupted}, Look: describeLostCanaryPod}

func describeLostCanaryPod(v View, s Symptom) []Finding {
	cause := &Cause{
		Code: codeCanaryDisrupted, Confidence: diagnose.Likely, Subject: s.Subject,
		Summary: "the canary Deployment lost its last ready pod, so a user's application would have been down",
		Chain: []Link{v.Link(v.CLI.Events(s.Subject.Namespace), "its pods' Ready conditions",
			"It had no ready pod for %s from %s.", words.Duration(v.Span.Length()), words.Clock(v.Span.From))},
		Remedy: "have every drain go through the eviction API, and wait for it, before a node goes down",
	}
	for _, before := range timeline.At(v.Now.Add(-time.Nanosecond), v.Pods.In(s.Subject.Namespace)) {
		if !canaries.Serving(before) {
			continue
		}
		after := facts.Pod(v, ref.Pod(before))
		host := ref.Node(before.Spec.NodeName)
		node := facts.Node(v, host.Name)
		fate := "became unready"
		switch {
		case after == nil || after.DeletionTimestamp != nil:
			fate = "was deleted, which the eviction API would have refused"
			cause.Missing = "who deleted it: the API server's audit log"
		case node != nil && timeline.NodeUnready(node):
			fate = "went down with its node, which had not been drained of it"
			cause.Confidence = diagnose.Confirmed
		}
		cause.Affected = append(cause.Affected, host)
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(host), "the pod's last change", "Its last ready pod, %s on %s, %s.", before.Name, host, fate))
	}
	return diagnose.Because(cause)
}

var canaryPodsUnready = Rule{Explains: Kinds{symptom.CanaryUnready}, Look: askAboutCanaryPods}

func askAboutCanaryPods(v View, s Symptom) (findings []Finding) {
	lastLook := atLastLook(v)
	for _, pod := range unreadyCanaryPods(lastLook, s) {
		findings = append(findings, Finding{Links: []Link{canaryLink(v, s)}, Next: []Symptom{podUnready.Of(ref.Pod(pod))}, Earlier: lastLook.Now})
	}
	return findings
}

var canaryHarmed = Rule{Explains: Kinds{symptom.CanaryChanged, symptom.CanaryUnready}, Gives: []Code{codeCanaryDisrupted}, Look: describeHarmedCanary}

func describeHarmedCanary(v View, s Symptom) []Finding {
	cause := &Cause{
		Code: codeCanaryDisrupted, Confidence: diagnose.Confirmed, Subject: s.Subject,
		Summary: fmt.Sprintf("the canary %s %s", s.Subject.Kind, canaryHarm(s)),
		Chain:   []Link{canaryLink(v, s)},
		Missing: "who did so: the API server's audit log",
		Remedy:  "find what writes to other people's objects (an operator, a policy engine, a restore), since it may do the same to your users'",
	}
	lastLook := atLastLook(v)
	if pods := unreadyCanaryPods(lastLook, s); len(pods) > 0 {
		pod := pods[len(pods)-1]
		state := facts.StateOf(lastLook, pod)
		cause.Chain = append(cause.Chain, lastLook.Link(state.Command, state.Text, "Pod %s on %s is unready: %s.", pod.Name, pod.Spec.NodeName, state.Text))
		cause.Missing = ""
		cause.Remedy = "try a pod of your own on that node, since it may no longer be able to run any"
	}
	return diagnose.Because(cause)
}

func canaryHarm(s Symptom) string { return cmp.Or(s.Detail, "is not ready after the upgrade") }

func canaryLink(v View, s Symptom) Link {
	return v.Link(`grep '"type":"CANARIES"' recording.jsonl`, "the looks before and after", "%s %s %s.", s.Subject.Kind, s.Subject, canaryHarm(s))
}

// atLastLook is no later than that, since the canaries are then removed.
func atLastLook(v View) View {
	return v.At(timeline.Earliest(v.Now, v.Canaries[len(v.Canaries)-1].Time))
}

func unreadyCanaryPods(v View, s Symptom) []*corev1.Pod {
	if s.Kind != symptom.CanaryUnready {
		return nil
	}
	return slices.DeleteFunc(facts.PodsOf(v, s.Subject), timeline.PodReady)
}
