package rules

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

var codePodNotReplaced = Code{
	Name: "PodNotReplaced", Family: diagnose.WorkloadFamily, Depth: diagnose.Explains,
	Meaning: "a drain deletes a pod that nothing recreates",
}

var podNotReplaced = Rule{Explains: Kinds{symptom.PodWouldBeLost, peerWouldNotReturn}, Gives: []Code{codePodNotReplaced}, Look: describeBarePod}

func describeBarePod(v View, s Symptom) []Finding {
	if s.Kind == symptom.PodWouldBeLost {
		return diagnose.Because(barePod(v, facts.Pod(v, s.Subject)))
	}
	block := v.Upgrade.Plan.Forecast.BlockOf(s.Detail, s.Subject)
	budget := ref.Budget(block.Budget)
	cause := barePod(v, block.Peer)
	cause.Summary = fmt.Sprintf("PDB %s waits for a replacement of pod %s, which has no owner", budget, block.Peer.Name)
	cause.Affected = []ref.Object{budget}
	cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(budget), "the forecast", "So PDB %s never lets pod %s leave %s.", budget, block.Pod.Name, block.Node))
	return diagnose.Because(cause)
}

func barePod(v View, pod *corev1.Pod) *Cause {
	subject := ref.Pod(pod)
	fate := "The drain deletes it."
	if v.Plain() {
		fate = "kubectl drain stops at it, or with --force deletes it."
	}
	return &Cause{
		Code: codePodNotReplaced, Confidence: diagnose.Confirmed, Subject: subject, Group: pod.Namespace, Priority: diagnose.Last,
		Summary: fmt.Sprintf("pod %s has no owner, so it is gone after the drain of %s", subject, pod.Spec.NodeName),
		Chain:   []Link{v.Link(v.CLI.Get(subject), "it has no ownerReferences", "Pod %s runs on %s, and no controller would recreate it. %s", subject, pod.Spec.NodeName, fate)},
		Remedy: advice.Lines(
			advice.Do("have a Deployment, a StatefulSet or a Job run it"),
			advice.Try(v.CLI.Get(subject), "saves it, to be created again; risk: what it keeps outside a volume is lost"),
		),
	}
}
