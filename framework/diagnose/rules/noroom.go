package rules

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
)

// peerFitsNowhere is a drain that waits for a replacement, which waits for the end of the drain.
var peerFitsNowhere = Rule{Explains: Kinds{peerWouldNotFit}, Gives: []Code{codePodUnschedulable}, Look: describeDeadlock}

func describeDeadlock(v View, s Symptom) []Finding {
	block := v.Upgrade.Plan.Forecast.BlockOf(s.Detail, s.Subject)
	cause := withoutNode(v, block.Peer, block.Unfit)
	if block.Peer == block.Pod {
		cause.Summary = fmt.Sprintf("the VM in pod %s fits no other node", s.Subject)
		cause.Remedy = advice.Lines(roomRemedy(block.Unfit), advice.Try("stop the VM for the upgrade", "risk: it is down meanwhile"))
		return diagnose.Because(cause)
	}
	budget := ref.Budget(block.Budget)
	cause.Summary = fmt.Sprintf("PDB %s waits for a replacement of pod %s that fits no other node", budget, block.Peer.Name)
	cause.Affected = []ref.Object{budget}
	cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(budget), "the forecast",
		"So PDB %s never lets pod %s leave %s, and %s stays cordoned.", budget, block.Pod.Name, block.Node, block.Node))
	cause.Remedy = advice.Lines(
		roomRemedy(block.Unfit),
		facts.RelaxBudget(v, block.Budget, `{"spec":{"minAvailable":null,"maxUnavailable":"100%"}}`, "risk: all its pods on a node are down together, until that is back"),
	)
	return diagnose.Because(cause)
}

// podWouldStrand is a pod that runs only because it was placed before something changed, or whose room others take.
var podWouldStrand = Rule{Explains: Kinds{symptom.PodWouldStrand}, Gives: []Code{codePodUnschedulable, codeVolumeUnavailable}, Look: describeStrandedPod}

func describeStrandedPod(v View, s Symptom) []Finding {
	stranded := diagnose.Cached(v, "stranded pods", func() map[ref.Object]forecast.Stranded {
		byPod := map[ref.Object]forecast.Stranded{}
		for _, own := range v.Upgrade.Plan.Forecast.Stranded {
			byPod[ref.Pod(own.Pod)] = own
		}
		return byPod
	})[s.Subject]
	cause := withoutNode(v, stranded.Pod, stranded.Unfit)
	cause.Summary = fmt.Sprintf("the drain of %s evicts pod %s, and its replacement fits no node even once all are back", stranded.Node, s.Subject)
	cause.Remedy = advice.Lines(roomRemedy(stranded.Unfit))
	if stranded.Unfit.Volume {
		cause.Code = codeVolumeUnavailable
	}
	if stranded.Certainty != forecast.Certain {
		cause.Confidence = diagnose.Likely
	}
	return diagnose.Because(cause)
}

func withoutNode(v View, pod *corev1.Pod, unfit forecast.Unfit) *Cause {
	return &Cause{
		Code: codePodUnschedulable, Confidence: diagnose.Confirmed, Subject: ref.Pod(pod), Owner: facts.WorkloadOf(pod), Group: facts.WorkloadGroup(pod),
		Chain: []Link{v.Link(v.CLI.Get(ref.Pod(pod)), "the forecast", "When pod %s has to move, no node can take it. %s.", ref.Pod(pod), unfit.Text)},
	}
}

func roomRemedy(unfit forecast.Unfit) advice.Remedy {
	if unfit.Volume {
		return advice.Do("add a node that its volume can reach, or move its data to a volume that another node can")
	}
	return advice.Do("before the upgrade, give it another node: add or label one, free resources, or relax the rule that keeps it off the others")
}
