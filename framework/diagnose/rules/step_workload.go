package rules

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var addOnWaits = Rule{Explains: Kinds{symptom.AddOnUnready}, Look: findAwaitedAddOnPods}

func findAwaitedAddOnPods(v View, s Symptom) (findings []Finding) {
	addOn := s.Subject
	pods := components.AwaitedPods(v.Timeline, addOn.WorkloadKey(), v.Now)
	if len(pods) == 0 {
		return diagnose.Found(addOnWithoutPods(v, addOn))
	}
	failed := func(pod *corev1.Pod) bool { return components.Failing(pod, v.Now) }
	anyFailed := slices.ContainsFunc(pods, failed)
	for _, pod := range pods {
		// Beside a pod that has failed, one that may only be starting is no cause.
		if anyFailed && !failed(pod) {
			continue
		}
		next := []Symptom{nodeMayBeDown.Of(ref.Node(pod.Spec.NodeName)), podUnready.Of(ref.Pod(pod))}
		if pod.Spec.NodeName == "" {
			next = append(next, componentDown.Of(addOn).With(components.Scheduler))
		}
		next = append(next, containersFail.Of(ref.Pod(pod)))
		findings = append(findings, Finding{Next: next, Victims: []ref.Object{addOn}})
	}
	return findings
}

// addOnWithoutPods is for a workload that is short although none of its pods is unready.
func addOnWithoutPods(v View, addOn ref.Object) Finding {
	link := v.Link(v.CLI.Get(addOn), "its status", "%s %s has not been ready for %s, although none of its pods is unready.", addOn.Kind, addOn, v.Age(v.Span.From))
	return Finding{
		Next:    []Symptom{componentDown.Of(addOn).With(components.ControllerManager), controllersIdle.Of(addOn), podsNotCreated.Of(addOn)},
		Victims: []ref.Object{addOn},
		Cause:   v.Unknown(addOn, fmt.Sprintf("%s %s is not ready, and nothing shows why", addOn.Kind, addOn), "its events: "+v.CLI.Events(addOn.Namespace), link),
	}
}

// addOnLacksProxy follows a pod to the kube-proxy of its node, without which it cannot reach the API through its Service.
var addOnLacksProxy = Rule{Explains: Kinds{containersFail}, Look: findFailingProxy}

func findFailingProxy(v View, s Symptom) (findings []Finding) {
	pod := facts.Pod(v, s.Subject)
	if components.Of(pod) == components.Proxy {
		return nil
	}
	for _, proxy := range facts.FailingOnSameNode(v, components.Proxy, pod) {
		findings = append(findings, Finding{
			Since: facts.FailingSince(v, proxy), VictimSince: facts.FailingSince(v, pod),
			Next:    []Symptom{containersFail.Of(ref.Pod(proxy))},
			Victims: []ref.Object{facts.WorkloadOf(pod)},
		})
	}
	return findings
}

var replacementIsLate = Rule{Explains: Kinds{symptom.NoReplacement}, Look: describeLateReplacement}

func describeLateReplacement(v View, s Symptom) []Finding {
	workload := s.Subject
	summary := fmt.Sprintf("%s %s does not replace a deleted pod, and nothing shows why", workload.Kind, workload)
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(workload), "no new pod of it is Ready", "%s %s has had no replacement for a deleted pod for %s.", workload.Kind, workload, v.Age(v.Span.From))},
		Next:  []Symptom{replacementUnready.Of(workload), controllersIdle.Of(workload), podsNotCreated.Of(workload)},
		Cause: v.Unknown(workload, summary, "its events: "+v.CLI.Events(workload.Namespace)),
	})
}
