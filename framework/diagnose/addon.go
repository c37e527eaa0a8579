package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// addOn explains a workload of kube-system, named by its key, that is not ready.
func (s scene) addOn(key string) (causes []Cause) {
	kind, name, _ := strings.Cut(key, "/")
	ref := Ref{Kind: kind, Namespace: components.Namespace, Name: name}
	pods := components.AwaitedPods(s.t, key, s.at)
	failing := func(pod *corev1.Pod) bool { return components.Failing(pod, s.at) }
	anyFails := slices.ContainsFunc(pods, failing)
	for _, pod := range pods {
		// Beside a pod that has failed, one that may only be starting is no cause.
		if failing(pod) || !anyFails {
			causes = append(causes, s.addOnPod(pod, ref))
		}
	}
	if len(causes) == 0 {
		return []Cause{s.addOnWithoutPods(ref)}
	}
	return causes
}

func (s scene) addOnPod(pod *corev1.Pod, workload Ref) Cause {
	if s.nodeStaysDown(pod.Spec.NodeName) {
		cause := s.nodeDown(pod.Spec.NodeName)
		// The pod may itself be what keeps its node unready.
		if cause.Subject == podRef(pod) {
			return cause
		}
		return withVictim(cause, workload)
	}
	if cause, ok := s.beneath(pod); ok {
		return cause
	}
	if pod.Spec.NodeName == "" {
		if cause, ok := s.componentDown(components.Scheduler); ok {
			return withVictim(cause, workload)
		}
	}
	return s.runningAddOnPod(pod, workload)
}

// runningAddOnPod looks no further than the pod's own node.
func (s scene) runningAddOnPod(pod *corev1.Pod, workload Ref) Cause {
	if cause, ok := s.imageUnavailable(pod); ok {
		return cause
	}
	// Without kube-proxy, a pod cannot reach the API through its Service.
	if proxy, ok := s.failingBefore(components.Proxy, pod); ok && components.Of(pod) != components.Proxy {
		return withVictim(s.runningAddOnPod(proxy, workloadRef(proxy)), workload)
	}
	trouble := s.trouble(pod)
	cause := Cause{
		Code: OperandFailing, Confidence: Confirmed, Subject: podRef(pod), group: pod.Namespace + "/" + timeline.WorkloadOf(pod), since: s.failingSince(pod),
		Summary: fmt.Sprintf("%s fails in pod %s: %s", workload.Name, podRef(pod), trouble.brief),
		Remedy: steps(trouble.command+"   (put right what it shows, such as a setting that the new version refuses)",
			s.cli("-n %s rollout undo %s", workload.Namespace, strings.ToLower(workload.Kind)+"/"+workload.Name)+"   (risk: it goes back to its earlier version, which may not suit the cluster's)"),
	}
	cause.Chain = []Link{s.link(trouble.command, trouble.text, "Pod %s of %s %s, on %s, has been unready for %s: %s.",
		pod.Name, workload.Kind, workload, cmp.Or(pod.Spec.NodeName, "no node"), s.age(cause.since), trouble.text)}
	if slices.ContainsFunc(timeline.Containers(pod), components.CrashLooping) {
		cause.Code = ContainerRestarting
	}
	if components.Failing(pod, s.at) {
		cause.urgency = atOnce
	}
	if !trouble.hard {
		cause.Confidence = Likely
		cause.Missing = "why it is not ready: " + trouble.command
	}
	cause.witness(pod)
	return cause
}

// workloadRef is that of the pod itself if it has no workload.
func workloadRef(pod *corev1.Pod) Ref {
	kind, name, owned := strings.Cut(timeline.WorkloadOf(pod), "/")
	if !owned {
		return podRef(pod)
	}
	return Ref{Kind: kind, Namespace: pod.Namespace, Name: name}
}

// addOnWithoutPods explains a workload that is short although none of its pods is unready.
func (s scene) addOnWithoutPods(ref Ref) Cause {
	if cause, ok := s.componentDown(components.ControllerManager); ok {
		return withVictim(cause, ref)
	}
	if cause, ok := s.controllerManager(); ok {
		return withVictim(cause, ref)
	}
	refusal := ""
	if w := s.t.Workloads.Series(ref.Namespace, ref.Kind+"/"+ref.Name).At(s.at); w != nil {
		refusal = words.Excerpt(w.CreateFailure)
	}
	if event := s.warning(ref, s.violation.From, "FailedCreate"); refusal == "" && event != nil {
		refusal = describeEvent(event)
	}
	if refusal == "" {
		link := s.link(s.get(ref), "its status", "%s %s has not been ready for %s, although none of its pods is unready.", ref.Kind, ref, s.age(s.violation.From))
		return s.unknown(ref, fmt.Sprintf("%s %s is not ready, and nothing shows why", ref.Kind, ref), "its events: "+s.cli("-n %s get events", ref.Namespace), link)
	}
	cause, ok := s.webhookFailing(refusal)
	if !ok {
		cause = creationRefused(ref)
	}
	return under([]Cause{cause}, s.link(s.get(ref), refusal, "%s %s cannot create its pods: %s", ref.Kind, ref, refusal))[0]
}
