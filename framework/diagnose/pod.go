package diagnose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/messages"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// unreadySince is zero for a ready pod.
func (s scene) unreadySince(pod *corev1.Pod) time.Time {
	stated := cmp.Or(timeline.PodCondition(pod, corev1.PodReady).LastTransitionTime.Time, pod.CreationTimestamp.Time)
	series := s.t.Pods.Series(pod.Namespace, pod.Name)
	unready := func(p *corev1.Pod) bool { return p.UID == pod.UID && !timeline.PodReady(p) }
	if len(series.Changes) > 0 && series.Changes[0].Time.Sub(pod.CreationTimestamp.Time) < settleTime {
		return series.Since(s.at, unready) // we saw it created
	}
	return began(series, s.at, unready, stated)
}

// failingSince looks past the moments of readiness in a crash loop.
func (s scene) failingSince(pod *corev1.Pod) time.Time {
	crashing := func(p *corev1.Pod) bool {
		return p.UID == pod.UID && slices.ContainsFunc(p.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.RestartCount > 0 })
	}
	since := s.unreadySince(pod)
	if !since.IsZero() && slices.ContainsFunc(pod.Status.ContainerStatuses, backingOff) {
		return timeline.Earliest(since, s.t.Pods.Series(pod.Namespace, pod.Name).Since(s.at, crashing))
	}
	return since
}

func backingOff(c corev1.ContainerStatus) bool {
	return c.State.Waiting != nil && c.State.Waiting.Reason == "CrashLoopBackOff"
}

// trouble is what is wrong with a pod.
type trouble struct {
	// brief fits in a summary, and text in a link.
	brief, text string
	command     string
	// hard is set for a failure, as against a pod that may only be starting.
	hard bool
}

func (s scene) trouble(pod *corev1.Pod) trouble {
	describe := s.cli("-n %s describe pod %s", pod.Namespace, pod.Name)
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		exit := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
		// A container that runs now may have restarted once, long ago.
		crashed := exit != nil && (backingOff(c) || (exit.ExitCode != 0 && (c.State.Running == nil || c.RestartCount >= 3)))
		switch waiting := c.State.Waiting; {
		case c.Ready:
		case waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"}, waiting.Reason):
			brief := fmt.Sprintf("container %s is in %s", c.Name, words.Excerpt(waiting.Reason))
			return trouble{brief, brief + ": " + words.Excerpt(waiting.Message), describe, true}
		case crashed:
			brief := fmt.Sprintf("container %s exits with code %d", c.Name, exit.ExitCode)
			text := fmt.Sprintf("%s (%s, %s)", brief, words.Excerpt(exit.Reason), words.Count(c.RestartCount, "restart"))
			if last := s.lastWords(pod, c.Name, exit.Message); last != "" {
				brief, text = brief+": "+last, text+"; its last message is: "+last
			}
			return trouble{brief, text, s.cli("-n %s logs %s -c %s --previous", pod.Namespace, pod.Name, c.Name), true}
		}
	}
	since := s.unreadySince(pod)
	if event := s.warning(podRef(pod), since, "FailedCreatePodSandBox", "FailedMount", "FailedAttachVolume", "Failed"); event != nil && pod.Status.Phase == corev1.PodPending {
		return trouble{event.Reason, event.Reason + ": " + describeEvent(event), describe, true}
	}
	if event := s.warning(podRef(pod), since, "Unhealthy"); event != nil && !timeline.PodReady(pod) {
		// Probes fail for a while at every start.
		return trouble{"its probes fail", describeEvent(event), describe, s.at.Sub(since) >= s.config.Patience.Duration}
	}
	state := "it is " + string(cmp.Or(pod.Status.Phase, corev1.PodPending))
	if pod.Status.Phase == corev1.PodRunning {
		state += " but not ready"
	}
	return trouble{state, state, describe, false}
}

func (s scene) lastWords(pod *corev1.Pod, container, terminationMessage string) string {
	var last string
	for line := range strings.Lines(terminationMessage) {
		if messages.Fatal(line) {
			return words.Excerpt(line)
		}
		last = cmp.Or(words.Excerpt(line), last)
	}
	pods := []*corev1.Pod{pod}
	return cmp.Or(last, s.logLine(pods, container, messages.Fatal), s.logLine(pods, container, func(string) bool { return true }))
}

// beneath finds a cause of a pod's being unready that lies outside the pod.
func (s scene) beneath(pod *corev1.Pod) (Cause, bool) {
	if s.nodeStaysDown(pod.Spec.NodeName) {
		link := s.link(s.get(podRef(pod)), "spec.nodeName", "Pod %s is on node %s.", podRef(pod), pod.Spec.NodeName)
		return under([]Cause{s.nodeDown(pod.Spec.NodeName)}, link)[0], true
	}
	if c := timeline.PodCondition(pod, corev1.PodScheduled); c.Status == corev1.ConditionFalse && c.Reason == corev1.PodReasonUnschedulable {
		return s.unschedulable(pod, c), true
	}
	return s.addressMismatch(pod)
}

func (s scene) unschedulable(pod *corev1.Pod, c corev1.PodCondition) Cause {
	since := s.unreadySince(pod)
	return Cause{
		Code: PodUnschedulable, Confidence: Confirmed, Subject: podRef(pod), group: pod.Namespace + "/" + timeline.WorkloadOf(pod), since: since, urgency: afterPatience,
		Summary: fmt.Sprintf("pod %s fits no node", podRef(pod)),
		Chain: []Link{s.link(s.cli("-n %s describe pod %s", pod.Namespace, pod.Name), "PodScheduled=False",
			"Pod %s has been unschedulable for %s: %s", podRef(pod), s.age(since), words.Excerpt(c.Message))},
		Remedy: steps("give it a node: add one, free resources, or restore the label or volume that the scheduler's message names",
			"relax its node selector or affinity   (risk: this rolls the workload, and it may then run where it should not)"),
	}
}

// addressMismatch compares with OVN's annotation. Multus's repeats the pod's own, wrong, address.
func (s scene) addressMismatch(pod *corev1.Pod) (Cause, bool) {
	var networks struct {
		Default struct {
			Address   string   `json:"ip_address"`
			Addresses []string `json:"ip_addresses"`
		} `json:"default"`
	}
	own, err := netip.ParseAddr(pod.Status.PodIP)
	if err != nil || pod.Spec.HostNetwork || json.Unmarshal([]byte(pod.Annotations["k8s.ovn.org/pod-networks"]), &networks) != nil {
		return Cause{}, false
	}
	var programmed netip.Addr
	for _, text := range append(networks.Default.Addresses, networks.Default.Address) {
		if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Addr() == own {
			return Cause{}, false
		} else if err == nil && prefix.Addr().Is4() == own.Is4() {
			programmed = prefix.Addr()
		}
	}
	if !programmed.IsValid() {
		return Cause{}, false
	}
	since, trouble := s.unreadySince(pod), s.trouble(pod)
	return Cause{
		Code: PodAddressMismatch, Confidence: Confirmed, Subject: podRef(pod), group: "network", since: since, urgency: atOnce,
		Summary: fmt.Sprintf("pod %s is unreachable", podRef(pod)),
		Chain: []Link{
			s.link(trouble.command, trouble.text, "Pod %s on %s has been unready for %s: %s.", podRef(pod), pod.Spec.NodeName, s.age(since), trouble.text),
			s.link(s.get(podRef(pod)), "status.podIP and the annotation k8s.ovn.org/pod-networks", "Its status.podIP is %s, but OVN programmed %s.", own, programmed),
		},
		Remedy: s.cli("-n %s delete pod %s", pod.Namespace, pod.Name) + "   (it serves no traffic now, and its replacement gets a new address; leave any PDB alone)",
	}, true
}
