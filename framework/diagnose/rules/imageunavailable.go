package rules

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var codeImageUnavailable = Code{
	Name: "ImageUnavailable", Family: diagnose.PodFamily, Depth: diagnose.Explains,
	Meaning: "an image cannot be pulled: it is missing, or its registry refuses or cannot be reached",
}

var imageUnavailable = Rule{Explains: Kinds{podUnready, containersFail, symptom.StaticPodUnready}, Gives: []Code{codeImageUnavailable}, Look: findFailedPull}

func findFailedPull(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	statuses := timeline.Containers(pod)
	i := slices.IndexFunc(statuses, components.PullFails)
	if i < 0 {
		return nil
	}
	container := statuses[i]
	image := words.Excerpt(imageOf(pod, container.Name))
	describe := v.CLI.DescribePod(s.Subject)
	answer := pullError(v, pod, container)
	since := facts.UnreadySince(v, pod)
	cause := &Cause{
		Code: codeImageUnavailable, Confidence: diagnose.Confirmed, Subject: s.Subject, Since: since, Urgency: diagnose.AfterPatience,
		Owner: facts.WorkloadOf(pod), Group: image,
		Summary: fmt.Sprintf("image %s cannot be pulled on %s, for pod %s", image, pod.Spec.NodeName, s.Subject),
		Chain: []Link{
			v.Link(describe, "state.waiting", "Container %s of pod %s has waited for image %s for %s.", container.Name, s.Subject, image, v.Age(since)),
			v.Link(describe, answer, "The kubelet says: %s", answer),
		},
		Remedy: advice.Lines(
			advice.Do("make the image pullable from every node: add it to your registry or mirror, or mend the pull secret or the route that the error names; the kubelet retries by itself"),
			advice.Try("load the image onto each node by hand, with ctr or crictl", "risk: the kubelet may collect it again, and new nodes will lack it"),
		),
	}
	// A live run asks about a pod of kube-system only once it has failed for a while. Any other's pull may have failed just once.
	if pod.Namespace == components.Namespace {
		cause.Urgency = diagnose.AtOnce
	}
	return diagnose.Because(cause)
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
func pullError(v View, pod *corev1.Pod, container corev1.ContainerStatus) string {
	waiting := container.State.Waiting
	if waiting.Reason == "ImagePullBackOff" {
		for _, event := range slices.Backward(timeline.At(v.Now, v.EventsAbout("Pod", pod.Namespace, pod.Name))) {
			if messages.PullFailed(event.Message, imageOf(pod, container.Name)) {
				return words.Excerpt(event.Message)
			}
		}
	}
	return words.Excerpt(cmp.Or(waiting.Message, waiting.Reason))
}
