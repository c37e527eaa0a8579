package rules

import (
	"fmt"
	"slices"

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
	image := words.Excerpt(facts.ImageOf(pod, container.Name))
	describe := v.CLI.DescribePod(s.Subject)
	answer := facts.PullError(v, pod, container)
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

// osImageUnavailable is for the image that a node boots from.
var osImageUnavailable = Rule{Explains: Kinds{failsOnNode}, Gives: []Code{codeImageUnavailable}, Look: findFailedOSPull}

func findFailedOSPull(_ View, s Symptom) []Finding {
	if messages.UpdateFailureOf(s.Detail) != messages.OSImageNotPulled {
		return nil
	}
	return diagnose.Because(&Cause{
		Code: codeImageUnavailable, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: "OS image", Since: s.From, Urgency: diagnose.AfterPatience,
		Summary: fmt.Sprintf("node %s cannot pull its new OS image: %s", s.Subject.Name, words.Excerpt(s.Detail)),
		Remedy:  "let the node pull it: mend the registry, the mirror, the proxy or the pull secret that the error names; it is retried by itself",
	})
}
