package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// Pod is nil for one that is not in the evidence at the view's time.
func Pod(v View, pod ref.Object) *corev1.Pod { return v.Pods.Series(pod.Namespace, pod.Name).At(v.Now) }

// PodsNamed lists the pods of a namespace whose names have a prefix.
func PodsNamed(v View, namespace, prefix string) (pods []*corev1.Pod) {
	for _, series := range v.Pods.In(namespace) {
		if !strings.HasPrefix(series.Name, prefix) {
			continue
		}
		if pod := series.At(v.Now); pod != nil {
			pods = append(pods, pod)
		}
	}
	return pods
}

// PodsOf lists those of a workload.
func PodsOf(v View, workload ref.Object) (pods []*corev1.Pod) {
	key := workload.WorkloadKey()
	for _, pod := range timeline.At(v.Now, v.Pods.In(workload.Namespace)) {
		if timeline.WorkloadOf(pod) == key {
			pods = append(pods, pod)
		}
	}
	return pods
}

// WorkloadOf is the pod itself if it has no workload.
func WorkloadOf(pod *corev1.Pod) ref.Object {
	key := timeline.WorkloadOf(pod)
	if key == "" {
		return ref.Pod(pod)
	}
	return ref.Workload(pod.Namespace, key)
}

// WorkloadGroup makes one entry of the causes in a workload's pods.
func WorkloadGroup(pod *corev1.Pod) string { return pod.Namespace + "/" + timeline.WorkloadOf(pod) }

// UnreadySince is zero for a ready pod.
func UnreadySince(v View, pod *corev1.Pod) time.Time {
	series := v.Pods.Series(pod.Namespace, pod.Name)
	unready := func(p *corev1.Pod) bool { return p.UID == pod.UID && !timeline.PodReady(p) }
	sawItCreated := len(series.Changes) > 0 && series.Changes[0].Time.Sub(pod.CreationTimestamp.Time) < diagnose.WatchLag
	if sawItCreated {
		return series.Since(v.Now, unready)
	}
	stated := cmp.Or(timeline.PodCondition(pod, corev1.PodReady).LastTransitionTime.Time, pod.CreationTimestamp.Time)
	return Began(series, v.Now, unready, stated)
}

// FailingSince looks past the moments of readiness in a crash loop.
func FailingSince(v View, pod *corev1.Pod) time.Time {
	since := UnreadySince(v, pod)
	if since.IsZero() || !slices.ContainsFunc(pod.Status.ContainerStatuses, timeline.BackingOff) {
		return since
	}
	restarted := func(c corev1.ContainerStatus) bool { return c.RestartCount > 0 }
	crashing := func(p *corev1.Pod) bool {
		return p.UID == pod.UID && slices.ContainsFunc(p.Status.ContainerStatuses, restarted)
	}
	return timeline.Earliest(since, v.Pods.Series(pod.Namespace, pod.Name).Since(v.Now, crashing))
}

// PodState is what a pod shows of why it is not ready.
type PodState struct {
	// Brief fits in a summary, and Text in a link.
	Brief, Text string
	// Command shows it.
	Command string
	// Failed is false for a pod that may only be starting.
	Failed bool
}

// StateOf reads a pod's containers, and then its events.
func StateOf(v View, pod *corev1.Pod) PodState {
	for _, container := range timeline.Containers(pod) {
		if state, failed := containerFailure(v, pod, container); failed {
			return state
		}
	}
	describe := v.CLI.DescribePod(ref.Pod(pod))
	since := UnreadySince(v, pod)
	if pod.Status.Reason == "Evicted" {
		return PodState{Brief: "the kubelet has evicted it", Text: "the kubelet has evicted it: " + words.Excerpt(pod.Status.Message), Command: describe, Failed: true}
	}
	cannotStart := cmp.Or(MountFailure(v, pod), Warning(v, ref.Pod(pod), since, "FailedCreatePodSandBox", "Failed"))
	if cannotStart != nil && pod.Status.Phase == corev1.PodPending {
		return PodState{Brief: cannotStart.Reason, Text: cannotStart.Reason + ": " + DescribeEvent(cannotStart), Command: describe, Failed: true}
	}
	if unhealthy := Warning(v, ref.Pod(pod), since, "Unhealthy"); unhealthy != nil && !timeline.PodReady(pod) {
		// Probes fail for a while at every start.
		return PodState{Brief: "its probes fail", Text: DescribeEvent(unhealthy), Command: describe, Failed: v.Now.Sub(since) >= v.Patience()}
	}
	phase := "it is " + string(cmp.Or(pod.Status.Phase, corev1.PodPending))
	if pod.Status.Phase == corev1.PodRunning {
		phase += " but not ready"
	}
	if statuses := timeline.Containers(pod); len(statuses) > 0 && statuses[0].State.Waiting != nil {
		phase += ", in " + words.Excerpt(statuses[0].State.Waiting.Reason)
	}
	return PodState{Brief: phase, Text: phase, Command: describe}
}

// MountFailure is the most exact warning about the volumes of a pod that has not got past them, or nil.
func MountFailure(v View, pod *corev1.Pod) (exact *corev1.Event) {
	since := UnreadySince(v, pod)
	latest := Warning(v, ref.Pod(pod), since, "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "Failed")
	aboutVolume := func(event *corev1.Event) bool {
		return event.Reason == "FailedMount" || event.Reason == "FailedAttachVolume"
	}
	if pod.Status.Phase != corev1.PodPending || latest == nil || !aboutVolume(latest) || gotPastVolumes(pod) {
		return nil
	}
	for _, event := range timeline.At(v.Now, v.EventsAbout("Pod", pod.Namespace, pod.Name)) {
		fits := !kinds.EventTime(event).Before(since.Add(-time.Minute))
		if fits && aboutVolume(event) && !messages.MountTimedOut(event.Message) {
			exact = event
		}
	}
	return cmp.Or(exact, latest)
}

func gotPastVolumes(pod *corev1.Pod) bool {
	return slices.ContainsFunc(timeline.Containers(pod), func(c corev1.ContainerStatus) bool {
		return c.State.Waiting == nil || (c.State.Waiting.Reason != "ContainerCreating" && c.State.Waiting.Reason != "PodInitializing")
	})
}

// SchedulerVerdict is why a pod fits no node, if it does not.
func SchedulerVerdict(pod *corev1.Pod) (message string, unschedulable bool) {
	scheduled := timeline.PodCondition(pod, corev1.PodScheduled)
	return scheduled.Message, scheduled.Status == corev1.ConditionFalse && scheduled.Reason == corev1.PodReasonUnschedulable
}

// ordinaryWaits are those of a container that starts. A crash loop is told by its exits.
var ordinaryWaits = []string{"", "ContainerCreating", "PodInitializing", "CrashLoopBackOff"}

func containerFailure(v View, pod *corev1.Pod, c corev1.ContainerStatus) (PodState, bool) {
	if c.Ready {
		return PodState{}, false
	}
	if waiting := c.State.Waiting; waiting != nil && !slices.Contains(ordinaryWaits, waiting.Reason) {
		brief := fmt.Sprintf("container %s is in %s", c.Name, words.Excerpt(waiting.Reason))
		said := words.Excerpt(waiting.Message)
		if components.PullFails(c) {
			said = PullError(v, pod, c)
		}
		return PodState{Brief: brief, Text: brief + ": " + said, Command: v.CLI.DescribePod(ref.Pod(pod)), Failed: true}, true
	}
	exit := cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
	if exit == nil {
		return PodState{}, false
	}
	// A container that runs now may have restarted once, long ago.
	recovered := c.State.Running != nil && c.RestartCount < 3
	if !timeline.BackingOff(c) && (exit.ExitCode == 0 || recovered) {
		return PodState{}, false
	}
	state := PodState{Brief: fmt.Sprintf("container %s exits with code %d", c.Name, exit.ExitCode), Command: v.CLI.PreviousLog(ref.Pod(pod), c.Name), Failed: true}
	state.Text = fmt.Sprintf("%s (%s, %s)", state.Brief, words.Excerpt(exit.Reason), words.Count(c.RestartCount, "restart"))
	if last := LastMessage(v, pod, c.Name, exit.Message); last != "" {
		state.Brief += ": " + last
		state.Text += "; its last message is: " + last
	}
	return state, true
}

// LastMessage is the line that a container ended with, from its termination message or else its log.
func LastMessage(v View, pod *corev1.Pod, container, terminationMessage string) string {
	var last string
	for line := range strings.Lines(terminationMessage) {
		if messages.Fatal(line) {
			return words.Excerpt(line)
		}
		last = cmp.Or(words.Excerpt(line), last)
	}
	pods := []*corev1.Pod{pod}
	return cmp.Or(last, LogLine(v, pods, container, messages.Fatal), finalFailure(v, pod, container), LogLine(v, pods, container, anyLine))
}

func anyLine(string) bool { return true }

// finalFailure looks only at the last few lines of a log, since a program may have got over an earlier error.
func finalFailure(v View, pod *corev1.Pod, container string) (found string) {
	const fewLines = 6
	for _, log := range v.Logs {
		if !isLogOf(log, pod, container) {
			continue
		}
		lines := strings.Split(strings.TrimSpace(log.Text), "\n")
		for _, line := range lines[max(0, len(lines)-fewLines):] {
			if messages.Failure(line) {
				found = line
			}
		}
	}
	return words.Excerpt(found)
}

// UnreadyLink says for how long a pod has been unready, and what it shows.
func UnreadyLink(v View, pod *corev1.Pod, state PodState) diagnose.Link {
	return v.Link(state.Command, state.Text, "Pod %s on %s has been unready for %s: %s.", ref.Pod(pod), pod.Spec.NodeName, v.Age(UnreadySince(v, pod)), state.Text)
}

// FailingOnSameNode lists the pods of a component that have failed on another pod's node.
func FailingOnSameNode(v View, component string, other *corev1.Pod) (pods []*corev1.Pod) {
	for _, pod := range components.Pods(v.Timeline, component, v.Now) {
		if pod.Spec.NodeName == other.Spec.NodeName && components.Failing(pod, v.Now) {
			pods = append(pods, pod)
		}
	}
	return pods
}

// DeleteRemedy advises deleting a pod, and says what that loses.
func DeleteRemedy(v View, pod *corev1.Pod, gain string) advice.Remedy {
	command := v.CLI.DeletePod(ref.Pod(pod))
	if metav1.GetControllerOfNoCopy(pod) == nil {
		return advice.Try(command, "risk: it has no owner, so nothing recreates it; save its YAML first")
	}
	return advice.Try(command, gain+"; its logs and any emptyDir data go with it")
}
