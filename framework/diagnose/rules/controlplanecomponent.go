package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var codeControlPlaneComponentFailing = Code{
	Name: "ControlPlaneComponentFailing", Family: diagnose.ControlPlaneFamily, Depth: diagnose.Explains,
	Meaning: "the static pod of etcd, the API server or the scheduler fails, or has gone",
}

var staticPodCodes = []Code{codeControlPlaneComponentFailing, codeControllerManagerUnavailable, codeOperandFailing}

// staticPodGone comes first, so that the other rules for a static pod may take its existence for granted.
var staticPodGone = Rule{Explains: Kinds{symptom.StaticPodUnready}, Gives: staticPodCodes, Look: findGoneStaticPod}

func findGoneStaticPod(v View, s Symptom) []Finding {
	if facts.Pod(v, s.Subject) != nil {
		return nil
	}
	// A mirror pod is named for its manifest and its node.
	component := ""
	if i := slices.IndexFunc(components.ControlPlane(), func(c string) bool { return strings.HasPrefix(s.Subject.Name, c+"-") }); i >= 0 {
		component = components.ControlPlane()[i]
	}
	node := strings.TrimPrefix(s.Subject.Name, component+"-")
	cause := componentCause(component, s.Subject)
	cause.Summary = fmt.Sprintf("%s on %s has no pod", component, node)
	cause.Chain = []Link{v.Link(v.CLI.Run("-n %s get pods -o wide", s.Subject.Namespace), "the pod does not exist",
		"Static pod %s has been gone for %s. A kubelet has no pod for a manifest that is missing or invalid.", s.Subject, v.Age(v.Span.From))}
	cause.Missing = "what the kubelet makes of the manifest: " + v.CLI.KubeletLog(node)
	cause.Remedy = fmt.Sprintf("on %s, mend or restore %s/%s.yaml; kubeadm keeps the old one in %s", node, advice.Manifests, component, advice.Backups)
	return diagnose.Found(Finding{Next: []Symptom{nodeMayBeDown.Of(ref.Node(node))}, Victims: []ref.Object{s.Subject}, Cause: cause})
}

var controlPlaneComponentFailing = Rule{Explains: Kinds{symptom.StaticPodUnready}, Gives: staticPodCodes, Look: describeFailingStaticPod}

func describeFailingStaticPod(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	node := pod.Spec.NodeName
	manifest := strings.TrimSuffix(pod.Name, "-"+node)
	state := facts.StateOf(v, pod)
	cause := componentCause(components.Of(pod), s.Subject)
	cause.Since = facts.FailingSince(v, pod)
	cause.Summary = fmt.Sprintf("%s on %s fails: %s", manifest, node, state.Brief)
	cause.Chain = []Link{v.Link(state.Command, state.Text, "Static pod %s, on version %s, has been unready for %s: %s.",
		s.Subject, words.Excerpt(components.VersionOf(pod)), v.Age(cause.Since), state.Text)}
	mend := fmt.Sprintf("on %s, put right what its log names in %s/%s.yaml; the kubelet then restarts it, whereas deleting the pod changes nothing", node, advice.Manifests, manifest)
	cause.Remedy = advice.Lines(advice.Do(mend), advice.RestoreManifest)
	cause.Logs = diagnose.LogsOf(pod)
	if components.Failing(pod, v.Now) {
		cause.Urgency = diagnose.AtOnce
	}
	if !state.Failed {
		cause.Confidence = diagnose.Likely
		cause.Missing = "why it is not ready: " + v.CLI.Run("-n %s logs %s", pod.Namespace, pod.Name)
	}
	return diagnose.Because(cause)
}

// componentCause starts the cause for a static pod. The controller manager has a code of its own.
func componentCause(component string, pod ref.Object) *Cause {
	cause := &Cause{Code: codeControlPlaneComponentFailing, Confidence: diagnose.Confirmed, Subject: pod, Group: component, Priority: diagnose.First}
	switch component {
	case components.ControllerManager:
		cause.Code = codeControllerManagerUnavailable
	case components.Proxy, "":
		cause.Code = codeOperandFailing
		cause.Priority = diagnose.Usual
	}
	return cause
}
