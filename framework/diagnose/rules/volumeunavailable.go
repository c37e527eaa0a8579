package rules

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeVolumeUnavailable = Code{
	Name: "VolumeUnavailable", Family: diagnose.PodFamily, Depth: diagnose.Explains,
	Meaning: "a claim is unbound or being deleted, or its volume cannot attach or is where no node can take the pod",
}

var claimUnusable = Rule{Explains: Kinds{podUnready}, Gives: []Code{codeVolumeUnavailable}, Look: findUnusableClaim}

func findUnusableClaim(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	verdict, unschedulable := facts.SchedulerVerdict(pod)
	name, unusable := messages.ClaimUnusable(verdict)
	if !unschedulable || !unusable {
		return nil
	}
	cause := waitsForVolume(v, pod, verdict, fmt.Sprintf("Pod %s has been unschedulable for %s", s.Subject, v.Age(facts.UnreadySince(v, pod))))
	cause.Remedy = "get the claim bound: its events say whether its storage class, its provisioner or a volume is missing"
	for _, claim := range claimsOf(v, pod, name) {
		if claim.Status.Phase == corev1.ClaimBound && claim.DeletionTimestamp == nil {
			continue
		}
		name = claim.Name
		addClaim(v, cause, claim)
		break
	}
	if name != "" {
		cause.Affected = []ref.Object{s.Subject}
		cause.Subject = claimRef(pod.Namespace, name)
		cause.Summary = fmt.Sprintf("pod %s cannot use its claim %s", s.Subject, name)
	}
	if strings.Contains(verdict, "is being deleted") {
		cause.Summary += ", which is being deleted"
		cause.Remedy = advice.Lines(advice.Try("back the volume up or set its reclaim policy to Retain, then let the claim go and create it again",
			"risk: the claim goes when its last pod does, and under the policy Delete its data goes with it"))
	}
	return diagnose.Because(cause)
}

var volumePinned = Rule{Explains: Kinds{podUnready}, Gives: []Code{codeVolumeUnavailable}, Look: findPinnedVolume}

func findPinnedVolume(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	verdict, unschedulable := facts.SchedulerVerdict(pod)
	if !unschedulable || !messages.VolumePinned(verdict) {
		return nil
	}
	cause := waitsForVolume(v, pod, verdict, fmt.Sprintf("Pod %s has been unschedulable for %s", s.Subject, v.Age(facts.UnreadySince(v, pod))))
	cause.Summary = fmt.Sprintf("the volume of pod %s is where no node can take the pod", s.Subject)
	cause.Remedy = advice.Lines(
		advice.Do("add a node where the volume is, or bring one back there"),
		advice.Try("delete the claim and the pod, so that a new volume is made elsewhere", "risk: the volume's data is lost"),
	)
	for _, claim := range claimsOf(v, pod, "") {
		volume := timeline.Of[corev1.PersistentVolume](v.Timeline).Series("", claim.Spec.VolumeName).At(v.Now)
		if places := placesOf(volume); len(places) > 0 {
			object := ref.Object{Kind: kinds.PersistentVolume.Kind, Name: volume.Name}
			cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(object), "spec.nodeAffinity", "Volume %s of claim %s needs %s.", volume.Name, claim.Name, words.List(places)))
		}
	}
	return diagnose.Because(cause)
}

var volumeNotMounted = Rule{Explains: Kinds{podUnready}, Gives: []Code{codeVolumeUnavailable}, Look: findFailedMount}

func findFailedMount(v View, s Symptom) []Finding {
	pod := facts.Pod(v, s.Subject)
	since := facts.UnreadySince(v, pod)
	event := facts.MountFailure(v, pod)
	if event == nil || messages.MountOfAPIObject(event.Message) {
		return nil
	}
	// The summary alone may be about a Secret.
	if messages.MountTimedOut(event.Message) && len(pod.Spec.Volumes) == 0 {
		return nil
	}
	cause := waitsForVolume(v, pod, event.Message, fmt.Sprintf("Pod %s on %s has waited %s for a volume", s.Subject, pod.Spec.NodeName, v.Age(since)))
	cause.Summary = fmt.Sprintf("a volume of pod %s cannot be attached or mounted on %s", s.Subject, pod.Spec.NodeName)
	cause.Remedy = advice.Lines(
		advice.Do("mend the storage server or the driver that the error names; the kubelet retries by itself"),
		advice.Try("if another node still has the volume, stop the pod there or detach it", "risk: forcing that while the old pod writes can corrupt the data"),
	)
	return diagnose.Because(cause)
}

func waitsForVolume(v View, pod *corev1.Pod, said, statement string) *Cause {
	said = words.Excerpt(said)
	return &Cause{
		Code: codeVolumeUnavailable, Confidence: diagnose.Confirmed, Subject: ref.Pod(pod), Since: facts.UnreadySince(v, pod), Urgency: diagnose.AfterPatience,
		Owner: facts.WorkloadOf(pod), Group: facts.WorkloadGroup(pod),
		Summary: fmt.Sprintf("pod %s waits for a claim", ref.Pod(pod)),
		Chain:   []Link{v.Link(v.CLI.DescribePod(ref.Pod(pod)), said, "%s: %s", statement, said)},
	}
}

func claimRef(namespace, name string) ref.Object {
	return ref.Object{Kind: kinds.PersistentVolumeClaim.Kind, Namespace: namespace, Name: name}
}

// claimsOf gives the one that is named, or else all of the pod's that are in the evidence.
func claimsOf(v View, pod *corev1.Pod, named string) (claims []*corev1.PersistentVolumeClaim) {
	names := []string{named}
	if named == "" {
		for _, volume := range pod.Spec.Volumes {
			if volume.PersistentVolumeClaim != nil {
				names = append(names, volume.PersistentVolumeClaim.ClaimName)
			}
		}
	}
	for _, name := range names {
		if claim := timeline.Of[corev1.PersistentVolumeClaim](v.Timeline).Series(pod.Namespace, name).At(v.Now); claim != nil {
			claims = append(claims, claim)
		}
	}
	return claims
}

func addClaim(v View, cause *Cause, claim *corev1.PersistentVolumeClaim) {
	object := claimRef(claim.Namespace, claim.Name)
	state := string(cmp.Or(claim.Status.Phase, corev1.ClaimPending))
	if claim.DeletionTimestamp != nil {
		cause.Since = claim.DeletionTimestamp.UTC()
		state = "being deleted, since " + v.Age(cause.Since) + " ago"
	}
	if event := facts.Warning(v, object, claim.CreationTimestamp.Time, "ProvisioningFailed", "FailedBinding"); event != nil {
		state += ": " + facts.DescribeEvent(event)
	}
	cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(object), "its status and its events", "Claim %s is %s.", object, state))
}

func placesOf(volume *corev1.PersistentVolume) (places []string) {
	if volume == nil || volume.Spec.NodeAffinity == nil || volume.Spec.NodeAffinity.Required == nil {
		return nil
	}
	for _, term := range volume.Spec.NodeAffinity.Required.NodeSelectorTerms {
		for _, expression := range term.MatchExpressions {
			places = append(places, words.Excerpt(fmt.Sprintf("%s %s %s", expression.Key, strings.ToLower(string(expression.Operator)), strings.Join(expression.Values, ","))))
		}
	}
	return places
}
