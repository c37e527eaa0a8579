package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

const (
	manifests       = "/etc/kubernetes/manifests"
	backups         = "/etc/kubernetes/tmp"
	restoreManifest = "put back the old manifest from kubeadm's backup in " + backups + "   (risk: it goes back a version; an old etcd also needs its old data)"
	// together is how much later than its victim a pod may be seen to fail, since the kubelet reports each on its own.
	together = 30 * time.Second
)

// staticPod explains a static pod of a plain cluster that is not ready, or has gone.
func (s scene) staticPod(name string) Cause {
	pod := s.t.Pods.Series(components.Namespace, name).At(s.at)
	if pod == nil {
		return s.staticPodGone(name)
	}
	if s.nodeStaysDown(pod.Spec.NodeName) {
		return withVictim(s.nodeDown(pod.Spec.NodeName), podRef(pod))
	}
	if cause, ok := s.imageUnavailable(pod); ok {
		return cause
	}
	if needed, ok := s.failingDependency(pod); ok {
		cause := withVictim(s.staticPod(needed.Name), podRef(pod))
		cause.witness(pod)
		return cause
	}
	return s.staticPodFailing(pod)
}

func withVictim(cause Cause, victim Ref) Cause {
	cause.Victims = union(cause.Victims, victim)
	return cause
}

// ownConfig finds a complaint about flags, which no other component can be the reason for.
var ownConfig = regexp.MustCompile(`(?i)feature[ -]?gate|\bflag\b`)

// failingDependency is the etcd that an API server needs, or the API server that a controller needs, if that failed first.
func (s scene) failingDependency(pod *corev1.Pod) (*corev1.Pod, bool) {
	needs := map[string]string{components.APIServer: components.Etcd, components.ControllerManager: components.APIServer, components.Scheduler: components.APIServer}
	needed, hasOne := needs[components.Of(pod)]
	if !hasOne || ownConfig.MatchString(s.trouble(pod).brief) {
		return nil, false
	}
	return s.failingBefore(needed, pod)
}

// failingBefore finds a component's pod on the same node as a victim, that has failed since no later than the victim.
func (s scene) failingBefore(component string, victim *corev1.Pod) (*corev1.Pod, bool) {
	for _, pod := range components.Pods(s.t, component, s.at) {
		if pod.Spec.NodeName != victim.Spec.NodeName || !components.Failing(pod, s.at) {
			continue
		}
		if !s.failingSince(pod).After(s.failingSince(victim).Add(together)) {
			return pod, true
		}
	}
	return nil, false
}

// aboutComponent starts the cause for a static pod. The controller manager has a code of its own.
func aboutComponent(component string, ref Ref) Cause {
	cause := Cause{Code: ControlPlaneComponentFailing, Confidence: Confirmed, Subject: ref, group: component, priority: firstPriority}
	switch component {
	case components.ControllerManager:
		cause.Code = ControllerManagerUnavailable
	case components.Proxy, "":
		cause.Code = OperandFailing
		cause.priority = usualPriority
	}
	return cause
}

func (s scene) staticPodFailing(pod *corev1.Pod) Cause {
	node := pod.Spec.NodeName
	manifest := strings.TrimSuffix(pod.Name, "-"+node)
	trouble := s.trouble(pod)
	cause := aboutComponent(components.Of(pod), podRef(pod))
	cause.since = s.failingSince(pod)
	cause.Summary = fmt.Sprintf("%s on %s fails: %s", manifest, node, trouble.brief)
	cause.Chain = []Link{s.link(trouble.command, trouble.text, "Static pod %s, on version %s, has been unready for %s: %s.",
		podRef(pod), words.Excerpt(components.VersionOf(pod)), s.age(cause.since), trouble.text)}
	cause.Remedy = steps(
		fmt.Sprintf("on %s, put right what its log names in %s/%s.yaml; the kubelet then restarts it, whereas deleting the pod changes nothing", node, manifests, manifest),
		restoreManifest)
	if components.Failing(pod, s.at) {
		cause.urgency = atOnce
	}
	if !trouble.hard {
		cause.Confidence = Likely
		cause.Missing = "why it is not ready: " + s.cli("-n %s logs %s", pod.Namespace, pod.Name)
	}
	cause.witness(pod)
	return cause
}

func (s scene) staticPodGone(name string) Cause {
	ref := Ref{Kind: "Pod", Namespace: components.Namespace, Name: name}
	component := ""
	if i := slices.IndexFunc(components.ControlPlane(), func(c string) bool { return strings.HasPrefix(name, c+"-") }); i >= 0 {
		component = components.ControlPlane()[i]
	}
	node := strings.TrimPrefix(name, component+"-")
	if s.nodeStaysDown(node) {
		return withVictim(s.nodeDown(node), ref)
	}
	cause := aboutComponent(component, ref)
	cause.Summary = fmt.Sprintf("%s on %s has no pod", component, node)
	cause.Chain = []Link{s.link(s.cli("-n %s get pods -o wide", ref.Namespace), "the pod does not exist",
		"Static pod %s has been gone for %s. A kubelet has no pod for a manifest that is missing or invalid.", ref, s.age(s.violation.From))}
	cause.Missing = "what the kubelet makes of the manifest: " + s.cli("adm node-logs %s -u kubelet", node)
	cause.Remedy = fmt.Sprintf("on %s, mend or restore %s/%s.yaml; kubeadm keeps the old one in %s", node, manifests, component, backups)
	return cause
}

// componentDown explains a scheduler or a controller manager of which no copy is ready.
func (s scene) componentDown(component string) (Cause, bool) {
	if slices.ContainsFunc(components.Pods(s.t, component, s.at), timeline.PodReady) {
		return Cause{}, false
	}
	for _, trouble := range s.upgrade.Troubles {
		last := trouble.Last()
		if trouble.Kind == components.StaticPod && strings.HasPrefix(trouble.Name, component+"-") && last.Contains(s.at) && s.lasting(last.From) {
			s.violation.Span = last
			return s.staticPod(trouble.Name), true
		}
	}
	return Cause{}, false
}
