package rules

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// commandWaitedForNodes finds a node that was down when the command ended, or whose drain never got rid of its pods.
var commandWaitedForNodes = Rule{Explains: Kinds{commandHeldUp}, Look: findNodesLeftWaiting}

func findNodesLeftWaiting(v View, _ Symptom) (findings []Finding) {
	for _, node := range v.Upgrade.Nodes {
		if n := len(node.Reboots); n > 0 && node.Reboots[n-1].Contains(v.Now) {
			// The command may have ended for a reason of its own.
			findings = append(findings, Finding{Next: []Symptom{symptom.NodeUnready.Of(ref.Node(node.Name))}, Inferred: true})
		} else if held, found := heldDrain(v, node); found {
			next := drainHeldUp.Of(ref.Node(node.Name)).During(held)
			findings = append(findings, Finding{Next: []Symptom{next}, Earlier: held.To, Ignore: []Code{codeDrainBlocked}})
		}
	}
	return findings
}

// heldDrain is the node's last drain, if that was held up until about the command's end. A script may uncordon the node on its way out.
func heldDrain(v View, node drain.Node) (timeline.Span, bool) {
	if len(node.Drains) == 0 {
		return timeline.Span{}, false
	}
	last := node.Drains[len(node.Drains)-1]
	if v.Now.Sub(last.To) > v.Patience() {
		return timeline.Span{}, false
	}
	held := timeline.Span{From: last.From, To: timeline.Earliest(v.Now, last.Last()), Open: true}
	left := drain.Remaining(v.Timeline, node.Name, v.Now)
	for _, pod := range drain.Remaining(v.Timeline, node.Name, held.To) {
		neverLeft := slices.ContainsFunc(left, func(p drain.Pod) bool { return ref.Pod(p.Pod) == ref.Pod(pod.Pod) && p.UID == pod.UID })
		if neverLeft && isRealHold(v.At(held.To), pod, held) {
			return held, true
		}
	}
	return timeline.Span{}, false
}

// isRealHold needs the command to have complained, or the hold to have lasted, since a PDB is at zero for a moment in every healthy drain.
func isRealHold(v View, pod drain.Pod, held timeline.Span) bool {
	complaint := facts.DrainerLine(v, pod.Spec.NodeName, func(line string) bool {
		return messages.DrainComplains(line, pod.Name, pod.DeletionTimestamp != nil)
	})
	return complaint != "" || pod.Hold(v.Timeline, v.Now) >= drain.Impossible || held.Length() >= v.Patience()
}

var commandLostAPI = Rule{Explains: Kinds{commandHeldUp}, Look: findLostAPI}

func findLostAPI(v View, _ Symptom) []Finding {
	u := v.Upgrade
	if !u.APILost() {
		return nil
	}
	lost := u.Interruptions[len(u.Interruptions)-1]
	if !lost.From.Before(v.Span.To) {
		return nil
	}
	return diagnose.Ask(symptom.Outage.Of(ref.Backend(recording.KubeAPI)).During(lost.Span))
}

// commandMadeFailingPods finds the pods that the command had made, and that failed until shortly before its end:
// a static pod, which kubeadm then rolls back, or one that its error names, such as that of its health check.
var commandMadeFailingPods = Rule{Explains: Kinds{commandHeldUp}, Look: findPodsThatNeverStarted}

func findPodsThatNeverStarted(v View, s Symptom) (findings []Finding) {
	if !v.Plain() {
		return nil
	}
	for _, series := range v.Pods.In(components.Namespace) {
		failed := lastFailureOfNewPod(v, series)
		if failed.IsZero() {
			continue
		}
		pod := series.At(failed)
		named := namesPod(s.Detail, pod)
		switch {
		case timeline.Static(pod):
			findings = append(findings, Finding{Next: []Symptom{symptom.StaticPodUnready.Of(ref.Pod(pod))}, Earlier: failed, Inferred: !named})
		case named:
			findings = append(findings, Finding{Next: []Symptom{containersFail.Of(ref.Pod(pod))}, Earlier: failed})
		}
	}
	return findings
}

// lastFailureOfNewPod is zero unless the pod was made while the command ran, was never ready, and failed until shortly before the command's end.
func lastFailureOfNewPod(v View, series *timeline.Series[corev1.Pod]) time.Time {
	ran := v.Span
	if series.Changes[len(series.Changes)-1].Time.Before(ran.From) {
		return time.Time{}
	}
	failures := series.Spans(ran.To, components.Failed)
	if len(failures) == 0 {
		return time.Time{}
	}
	failed := failures[len(failures)-1].Last()
	uid := series.At(failed).UID
	made := series.Since(failed, func(p *corev1.Pod) bool { return p.UID == uid })
	firstReady := series.First(timeline.Span{From: made, To: v.End}, func(p *corev1.Pod) bool { return p.UID == uid && timeline.PodReady(p) })
	if made.Before(ran.From) || !firstReady.IsZero() || ran.To.Sub(failed) > v.Patience() {
		return time.Time{}
	}
	return failed
}

// namesPod says whether a message names a pod, its Job, its workload or its component.
func namesPod(message string, pod *corev1.Pod) bool {
	names := []string{pod.Name, facts.WorkloadOf(pod).Name, components.Of(pod)}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && owner.Kind == "Job" {
		names = append(names, owner.Name)
	}
	return slices.ContainsFunc(names, func(name string) bool { return messages.Mentions(message, name) })
}
