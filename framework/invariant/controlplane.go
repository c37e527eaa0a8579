package invariant

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/progress"
)

// controlPlaneIsLeftHealthy holds when the static pods and the workloads of kube-system are ready in the end.
var controlPlaneIsLeftHealthy = check.Check{
	Name:    "[sig-cluster-lifecycle] Control plane is healthy after upgrade",
	Labels:  []string{"health", "settle"},
	Applies: isPlain,
	Body:    checkControlPlane,
}

func checkControlPlane(t *check.T, u *check.Upgrade) {
	recorded := u.Timeline
	needLeftState(t, u, kinds.Pod)
	if !recorded.HasAllIn(kinds.Pod, components.Namespace) && len(recorded.Pods.In(components.Namespace)) == 0 {
		t.Inconclusive("the pods of kube-system were not collected; get them with: %s", collectKubernetes)
	}
	staticPods := len(timeline.At(recorded.End, recorded.StaticPods))
	workloads := len(timeline.At(recorded.End, recorded.Workloads.In(components.Namespace)))
	t.Passed("%s and %s of kube-system are ready", words.Count(staticPods, "static pod"), words.Count(workloads, "workload"))
	judgeTroubles(t, u, troubleJudges{components.StaticPod: checkStaticPod, components.AddOn: checkAddOn})
}

// hasFailed says whether one of some pods has failed for certain. A live watch leaves that to its time limit.
func hasFailed(u *check.Upgrade, at time.Time, pods ...*corev1.Pod) bool {
	if !u.Commanded && u.Timeline.Ended == "" {
		return false
	}
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return components.Failing(pod, at) })
}

func checkStaticPod(t *check.T, u *check.Upgrade, trouble components.Trouble) {
	unready := symptom.StaticPodUnready.Of(ref.PodNamed(components.Namespace, trouble.Name)).During(trouble.Ongoing())
	if trouble.Older {
		t.Warn(fmt.Sprintf("static pod %s is not ready, as it was not before the upgrade", unready.Subject), unready)
		return
	}
	what := fmt.Sprintf("static pod %s has been gone for %s", unready.Subject, words.Duration(unready.Length()))
	failed := false
	if pod := u.Timeline.Pods.Series(components.Namespace, trouble.Name).At(unready.To); pod != nil {
		what = fmt.Sprintf("static pod %s has not been ready for %s", unready.Subject, words.Duration(unready.Length()))
		failed = hasFailed(u, unready.To, pod)
	}
	if !t.Must(unready).Expect(failed || u.Overdue(trouble)).To(BeFalse(), "%s", what) {
		return
	}
	if u.CommandFailed() {
		t.Skip("%s, and the upgrade command had failed", what)
	}
	mayYetPass(t, u, what)
}

// stillRolling is how lately a rollout must have advanced to count as slow, and not as stuck.
const stillRolling = time.Minute

func checkAddOn(t *check.T, u *check.Upgrade, trouble components.Trouble) {
	unready := symptom.AddOnUnready.Of(ref.Workload(components.Namespace, trouble.Name)).During(trouble.Ongoing())
	series := u.Timeline.Workloads.Series(components.Namespace, trouble.Name)
	workload := series.At(unready.To)
	pods := components.AwaitedPods(u.Timeline, trouble.Name, unready.To)
	what := describeAddOn(unready.Subject, workload, pods)
	if trouble.Older {
		t.Warn(what+", and was not ready before the upgrade either", unready)
		return
	}
	refused := workload != nil && workload.CreateFailure != "" && u.Timeline.Snapshot()
	if !t.Must(unready).Expect(refused || hasFailed(u, unready.To, pods...)).To(BeFalse(), "%s", what) {
		return
	}

	serves := workload != nil && workload.Available > 0
	advances := serves && unready.To.Sub(progress.Rollout(series, u.Window)) < stillRolling
	// Many clusters have no node for the last replica of an add-on, and a snapshot cannot tell since when.
	spare := serves && u.Timeline.Snapshot() && workload.Kind == "Deployment" && !slices.ContainsFunc(pods, scheduled)
	overdue := u.Overdue(trouble)
	switch {
	case overdue && advances:
		t.Warn(what + ", and still rolls out")
	case overdue && spare:
		t.Warn(what, unready)
	case !t.Must(unready).Expect(overdue).To(BeFalse(), "%s, after %s", what, words.Duration(u.Lasted(trouble))):
	case u.CommandFailed():
		t.Skip("%s, and the upgrade command had failed", what)
	case serves && u.Concluded():
		t.Warn(what + " when the recording ended, and none of its pods had failed")
	default:
		mayYetPass(t, u, what)
	}
}

func scheduled(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" }

func describeAddOn(addOn ref.Object, workload *timeline.Workload, awaited []*corev1.Pod) string {
	name := addOn.Kind + " " + addOn.String()
	switch {
	case workload != nil && workload.Available < workload.Wanted:
		return fmt.Sprintf("%s has %d of %s available", name, workload.Available, words.Count(workload.Wanted, "pod"))
	case len(awaited) > 0:
		return fmt.Sprintf("%s has %s not ready", name, words.Count(len(awaited), "pod"))
	}
	return name + " has not rolled out"
}
