package facts

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// ImageOf names the image of one of a pod's containers.
func ImageOf(pod *corev1.Pod, container string) string {
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if c.Name == container {
			return c.Image
		}
	}
	return "of container " + container
}

// PullError prefers the registry's answer. While the kubelet backs off, an older one's status says only that, and the answer is in an event.
func PullError(v View, pod *corev1.Pod, container corev1.ContainerStatus) string {
	waiting := container.State.Waiting
	if waiting.Reason == "ImagePullBackOff" {
		for _, event := range slices.Backward(timeline.At(v.Now, v.EventsAbout("Pod", pod.Namespace, pod.Name))) {
			if messages.PullFailed(event.Message, ImageOf(pod, container.Name)) {
				return words.Excerpt(event.Message)
			}
		}
	}
	return words.Excerpt(cmp.Or(waiting.Message, waiting.Reason))
}
