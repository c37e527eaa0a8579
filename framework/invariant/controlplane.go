package invariant

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/progress"
)

// CollectKubernetes is the command that saves all that is read of a plain cluster.
const CollectKubernetes = "kubectl get nodes,pods,pdb,deploy,ds,sts,events,leases -A -o yaml"

// stillRolling is how lately a rollout must have advanced to count as slow, and not as stuck.
const stillRolling = time.Minute

// LeaveControlPlaneHealthy holds when the static pods and the workloads of kube-system are ready in the end.
func LeaveControlPlaneHealthy() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		t := u.timeline
		if r, ok := u.awaitsEnd("Pod"); ok {
			return r
		}
		if !t.HasAllIn("Pod", components.Namespace) && len(t.Pods.In(components.Namespace)) == 0 {
			return result(Inconclusive, "the pods of kube-system were not collected; get them with: %s", CollectKubernetes)
		}
		var results []Result
		for _, trouble := range u.Current() {
			switch trouble.Kind {
			case components.StaticPod:
				results = append(results, u.judgeStaticPod(trouble))
			case components.AddOn:
				results = append(results, u.judgeAddOn(trouble))
			}
		}
		staticPods := words.Count(len(timeline.At(t.End, t.StaticPods)), "static pod")
		workloads := words.Count(len(timeline.At(t.End, t.Workloads.In(components.Namespace))), "workload")
		return u.leftSo(results, result(Pass, "%s and %s of kube-system are ready", staticPods, workloads))
	}
}

// failing says whether one of some pods has failed for certain. A live watch leaves that to its time limit.
func (u *Upgrade) failing(at time.Time, pods ...*corev1.Pod) bool {
	if !u.Commanded && u.timeline.Ended == "" {
		return false
	}
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return components.Failing(pod, at) })
}

// announceAfter is how long a pod of kube-system has to have failed for a live run to name it before any check does.
const announceAfter = time.Minute

// FailingPods lists the static pods and add-ons that keep failing now, unless an outage of the API may be why.
func (u *Upgrade) FailingPods() (all []Violation) {
	t := u.timeline
	if len(u.Troubles) == 0 || u.apiAway() || u.AfterReplacement(t.End) {
		return nil
	}
	failing := func(pod *corev1.Pod) bool { return pod != nil && components.Failing(pod, t.End) }
	for _, trouble := range u.Troubles {
		last := trouble.Last()
		switch {
		case trouble.Older || !last.Open || last.Length() < announceAfter:
		case trouble.Kind == components.StaticPod && failing(t.Pods.Series(components.Namespace, trouble.Name).At(t.End)):
			all = append(all, u.troubleViolation(StaticPod, trouble))
		case trouble.Kind == components.AddOn && slices.ContainsFunc(components.AwaitedPods(t, trouble.Name, t.End), failing):
			all = append(all, u.troubleViolation(AddOn, trouble))
		}
	}
	return all
}

func (u *Upgrade) judgeStaticPod(trouble components.Trouble) Result {
	violation := u.troubleViolation(StaticPod, trouble)
	name := components.Namespace + "/" + trouble.Name
	what := fmt.Sprintf("static pod %s has been gone for %s", name, words.Duration(violation.Length()))
	failing := false
	if pod := u.timeline.Pods.Series(components.Namespace, trouble.Name).At(violation.To); pod != nil {
		what = fmt.Sprintf("static pod %s has not been ready for %s", name, words.Duration(violation.Length()))
		failing = u.failing(violation.To, pod)
	}
	switch {
	case trouble.Older:
		return result(Warn, "static pod %s is not ready, as it was not before the upgrade", name).about(violation)
	case failing || u.overdue(trouble):
		return result(Fail, "%s", what).about(violation)
	case u.commandFailed():
		return result(Skip, "%s, and the upgrade command had failed", what)
	}
	return u.underWay(what)
}

func (u *Upgrade) judgeAddOn(trouble components.Trouble) Result {
	violation := u.troubleViolation(AddOn, trouble)
	series := u.timeline.Workloads.Series(components.Namespace, trouble.Name)
	workload := series.At(violation.To)
	pods := components.AwaitedPods(u.timeline, trouble.Name, violation.To)
	what := describeAddOn(trouble.Name, workload, pods)

	serves := workload != nil && workload.Available > 0
	refused := workload != nil && workload.CreateFailure != "" && u.timeline.Snapshot()
	advances := serves && violation.To.Sub(progress.Rollout(series, u.Window)) < stillRolling
	// Many clusters have no node for the last replica of an add-on, and a snapshot cannot tell since when.
	spare := serves && u.timeline.Snapshot() && workload.Kind == "Deployment" && !slices.ContainsFunc(pods, scheduled)
	overdue := u.overdue(trouble)
	switch {
	case trouble.Older:
		return result(Warn, "%s, and was not ready before the upgrade either", what).about(violation)
	case refused || u.failing(violation.To, pods...):
		return result(Fail, "%s", what).about(violation)
	case overdue && advances:
		return result(Warn, "%s, and still rolls out", what)
	case overdue && spare:
		return result(Warn, "%s", what).about(violation)
	case overdue:
		return result(Fail, "%s, after %s", what, words.Duration(u.lasted(trouble))).about(violation)
	case u.commandFailed():
		return result(Skip, "%s, and the upgrade command had failed", what)
	case serves && u.concluded():
		return result(Warn, "%s when the recording ended, and none of its pods had failed", what)
	}
	return u.underWay(what)
}

func scheduled(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" }

func describeAddOn(key string, workload *timeline.Workload, awaited []*corev1.Pod) string {
	name := strings.Replace(key, "/", " "+components.Namespace+"/", 1)
	switch {
	case workload != nil && workload.Available < workload.Wanted:
		return fmt.Sprintf("%s has %d of %s available", name, workload.Available, words.Count(workload.Wanted, "pod"))
	case len(awaited) > 0:
		return fmt.Sprintf("%s has %s not ready", name, words.Count(len(awaited), "pod"))
	}
	return name + " has not rolled out"
}
