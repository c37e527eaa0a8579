package invariant

import (
	"fmt"
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/workloads"
)

// workloadsStayAvailable holds when no workload of the namespaces in --workloads is ever without an available pod.
// Elsewhere it warns of one that a drain has left so.
var workloadsStayAvailable = check.Check{
	Name:   "[sig-apps] Workloads stay available during upgrade",
	Labels: []string{"workloads"},
	Body:   checkWorkloadOutages,
}

func checkWorkloadOutages(t *check.T, u *check.Upgrade) {
	if u.Timeline.Header == nil && len(u.Config.Workloads) == 0 {
		t.Skip("workloads were not collected")
	}
	needWatchedUpgrade(t, u, kinds.Deployment)
	t.Passed("no workload lost its last ready pod to a drain")
	if len(u.Config.Workloads) > 0 {
		t.Passed("no workload lost its last ready pod")
		needWholeHop(t, u)
		needWorkloadsSeen(t, u)
		tolerateOnSingleNode(t, u)
	}
	for _, outage := range u.Workloads.Outages {
		down := symptom.WorkloadDown.Of(outage.Workload).During(outage.Span)
		assert := t.Should
		if u.Guards(outage.Workload.Namespace) {
			assert = t.Must
		} else if !outage.Drained {
			continue
		}
		assert(down).Expect(u.Unexplained(down, []timeline.Span{outage.Span})).To(BeEmpty(),
			"%s %s had no ready pod for %s", outage.Workload.Kind, outage.Workload, words.Duration(outage.Length()))
	}
}

// needWorkloadsSeen is for a watch that broke for good. One that resumes is told of every change that it missed.
func needWorkloadsSeen(t *check.T, u *check.Upgrade) {
	if u.BlindAtEnd(kinds.Deployment, u.Window) || u.BlindAtEnd(kinds.StatefulSet, u.Window) {
		t.Undecided(", but workloads could not be watched to the end")
	}
}

// workloadsAreLeftReady holds when those workloads have as many available pods in the end as they had before. Elsewhere it warns.
var workloadsAreLeftReady = check.Check{
	Name:   "[sig-apps] Workloads are ready after upgrade",
	Labels: []string{"workloads", "settle"},
	Body:   checkWorkloadsAfter,
}

func checkWorkloadsAfter(t *check.T, u *check.Upgrade) {
	asked := len(u.Config.Workloads) > 0
	if !asked && !u.Timeline.Watched() {
		t.Skip("only a recording shows how they were before; --workloads judges them as they are")
	}
	if asked && !u.Timeline.Has(kinds.Deployment) && !u.Timeline.Has(kinds.StatefulSet) {
		t.Inconclusive("workloads were not collected")
	}
	needMonitors(t, u, kinds.Deployment.Kind, "settling", kinds.MachineConfigPool.Kind)
	if u.CarriedOut().IsZero() {
		t.Skip("the upgrade %s", wording(u, "did not finish", "has not finished"))
	}
	t.Passed("%s", wording(u, "no workload is left with fewer ready pods than it had", "every workload is ready"))
	if asked {
		needWorkloadsSeen(t, u)
	}
	for _, shortfall := range u.Workloads.Shortfalls {
		t.Part(func(t *check.T) { checkShortfall(t, u, shortfall) })
	}
}

func checkShortfall(t *check.T, u *check.Upgrade, shortfall workloads.Shortfall) {
	short := symptom.WorkloadShort.Of(shortfall.Workload).During(shortfall.Span)
	what := fmt.Sprintf("%s %s has %d of %s available", shortfall.Workload.Kind, shortfall.Workload, shortfall.Available, words.Count(shortfall.Wanted, "pod"))
	failed := slices.ContainsFunc(workloads.Awaited(u.Timeline, shortfall.Workload, shortfall.To), func(pod *corev1.Pod) bool {
		return components.Failing(pod, shortfall.To)
	})
	settle := u.Config.Budgets.Settle.Duration
	if !u.Guards(shortfall.Workload.Namespace) {
		// No run waits for these, so one that may only be starting is let pass.
		if u.Timeline.Watched() {
			t.Should(short).Expect(failed || shortfall.Length() >= settle).To(BeFalse(), "%s", what)
		}
		return
	}
	waited := shortfall.Length()
	if u.Timeline.Watched() && (u.Commanded || !u.Plain) {
		waited = shortfall.To.Sub(timeline.Latest(shortfall.From, u.CarriedOut()))
	}
	t.Must(short).Expect(waited >= settle || (failed && u.Timeline.Ended != "")).To(BeFalse(), "%s", what)
	t.Passed("%s", what)
	t.Await(", and may only be starting")
}
