package components

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// CrashLooping tells a crash loop from the one or two exits that an outage of the API costs a controller.
func CrashLooping(c corev1.ContainerStatus) bool {
	exit := c.State.Terminated
	if exit == nil {
		exit = c.LastTerminationState.Terminated
	}
	backingOff := timeline.BackingOff(c)
	if c.Ready || exit == nil {
		return backingOff && c.RestartCount >= 3
	}
	ran := exit.FinishedAt.Sub(exit.StartedAt.Time)
	if backingOff {
		return c.RestartCount >= 3 || (c.RestartCount == 2 && ran < 10*time.Second)
	}
	return c.RestartCount >= 3 && exit.ExitCode != 0 && ran < time.Minute
}

// PullFails says whether a container waits for an image that could not be pulled.
func PullFails(c corev1.ContainerStatus) bool {
	return waitsFor(c, "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "RegistryUnavailable")
}

// cannotStart says whether a container has failed before it ran.
func cannotStart(c corev1.ContainerStatus) bool {
	return PullFails(c) || waitsFor(c, "CreateContainerConfigError", "CreateContainerError", "RunContainerError")
}

func waitsFor(c corev1.ContainerStatus, reasons ...string) bool {
	return c.State.Waiting != nil && slices.Contains(reasons, c.State.Waiting.Reason)
}

// retried is long enough for the kubelet to have tried a second time to pull an image or to start a container.
const retried = 30 * time.Second

// Failed says whether a pod is in a crash loop, or its latest attempt to start has failed.
func Failed(pod *corev1.Pod) bool {
	containers := timeline.Containers(pod)
	return Awaited(pod) && (slices.ContainsFunc(containers, CrashLooping) || slices.ContainsFunc(containers, cannotStart))
}

// Failing says whether a pod keeps failing, as against one that may only be starting, or has failed to once.
func Failing(pod *corev1.Pod, at time.Time) bool {
	if !Failed(pod) {
		return false
	}
	return slices.ContainsFunc(timeline.Containers(pod), CrashLooping) || at.Sub(UnreadySince(pod)) >= retried
}

// Awaited says whether a pod is meant to be ready, and is not.
func Awaited(pod *corev1.Pod) bool {
	return !timeline.PodReady(pod) && !timeline.PodFinished(pod) && pod.DeletionTimestamp == nil
}

// UnreadySince goes by an unready pod's own timestamps. A new mirror pod may bring its predecessor's condition with it.
func UnreadySince(pod *corev1.Pod) time.Time {
	ready := timeline.PodCondition(pod, corev1.PodReady)
	return timeline.Latest(pod.CreationTimestamp.UTC(), ready.LastTransitionTime.UTC())
}

// AwaitedPods lists the pods of a workload of kube-system that are meant to be ready, and are not.
func AwaitedPods(t *timeline.Timeline, workload string, at time.Time) (pods []*corev1.Pod) {
	for _, pod := range timeline.At(at, t.Pods.In(Namespace)) {
		if timeline.WorkloadOf(pod) == workload && Awaited(pod) {
			pods = append(pods, pod)
		}
	}
	return pods
}
