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

// imageUnavailable explains a pod that waits for an image.
func (s scene) imageUnavailable(pod *corev1.Pod) (Cause, bool) {
	statuses := timeline.Containers(pod)
	i := slices.IndexFunc(statuses, components.PullFails)
	if i < 0 {
		return Cause{}, false
	}
	container := statuses[i]
	image := words.Excerpt(imageOf(pod, container.Name))
	describe := s.cli("-n %s describe pod %s", pod.Namespace, pod.Name)
	answer := s.pullError(pod, container)
	cause := Cause{
		Code: ImageUnavailable, Confidence: Confirmed, Subject: podRef(pod), group: image, since: s.unreadySince(pod), urgency: atOnce,
		Summary: fmt.Sprintf("image %s cannot be pulled on %s, for pod %s", image, pod.Spec.NodeName, podRef(pod)),
		Remedy: steps("make the image pullable from every node: add it to your registry or mirror, or mend the pull secret or the route that the error names; the kubelet retries by itself",
			"load the image onto each node by hand, with ctr or crictl   (risk: the kubelet may collect it again, and new nodes will lack it)"),
	}
	cause.Chain = []Link{
		s.link(describe, "state.waiting", "Container %s of pod %s has waited for image %s for %s.", container.Name, podRef(pod), image, s.age(cause.since)),
		s.link(describe, answer, "The kubelet says: %s", answer),
	}
	return cause, true
}

func imageOf(pod *corev1.Pod, container string) string {
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if c.Name == container {
			return c.Image
		}
	}
	return "of container " + container
}

// pullError prefers the registry's answer. While the kubelet backs off, an older one's status says only that, and the answer is in an event.
func (s scene) pullError(pod *corev1.Pod, container corev1.ContainerStatus) string {
	waiting := container.State.Waiting
	if waiting.Reason == "ImagePullBackOff" {
		for _, event := range slices.Backward(timeline.At(s.at, s.t.EventsAbout("Pod", pod.Namespace, pod.Name))) {
			if strings.HasPrefix(event.Message, "Failed to pull image") && strings.Contains(event.Message, imageOf(pod, container.Name)) {
				return words.Excerpt(event.Message)
			}
		}
	}
	return words.Excerpt(cmp.Or(waiting.Message, waiting.Reason))
}
