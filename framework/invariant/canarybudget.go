package invariant

import (
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
)

// canaryKeepsBudget holds when the canary Deployment never has fewer ready pods than its PDB asks for.
var canaryKeepsBudget = check.Check{
	Name:    "[sig-apps] Canary Deployment never drops below its disruption budget",
	Labels:  []string{"canary"},
	Applies: func(u *check.Upgrade) bool { return u.Canaries.Made != nil },
	Body:    checkCanaryBudget,
}

func checkCanaryBudget(t *check.T, u *check.Upgrade) {
	needWatchedUpgrade(t, u, kinds.Pod)
	if u.Canaries.Made.MinAvailable == 0 {
		t.Skip("fewer than two nodes take ordinary pods, so a PDB would have blocked a drain, and none was made")
	}
	needWholeHop(t, u)
	below := symptom.CanaryBelowBudget.Of(canaryRef(u, "Deployment"))
	unexplained := u.Unexplained(below, u.Canaries.Dips)
	for _, dip := range u.Canaries.Dips {
		t.Must(below.During(dip)).Expect(unexplained).NotTo(ContainElement(dip),
			"the canary Deployment had no ready pod for %s from %s, although its PDB needs one", words.Duration(dip.Length()), words.Clock(dip.From))
	}
	for _, gap := range u.Timeline.Gaps(kinds.Pod, u.Window) {
		if gap.Open || !servedThrough(u, gap) {
			t.Assume().Expect(u.Unexcused(gap)).To(BeNumerically("<", time.Second),
				"the canary Deployment's pods went unseen for %s from %s", words.Duration(gap.Length()), words.Clock(gap.From))
		}
	}
	t.Passed("the canary Deployment always had a ready pod")
	if excuse := u.Excused(below, u.Canaries.Dips...); len(excuse.Faults) > 0 {
		t.Passed("the canary Deployment always had a ready pod, but for %s put down to fault %s", words.Duration(excuse.Length()), words.List(excuse.Faults))
	}
}

func canaryRef(u *check.Upgrade, kind string) ref.Object {
	return ref.Object{Kind: kind, Namespace: u.Canaries.Made.Namespace, Name: recording.CanaryName}
}

// servedThrough says whether one pod was ready on both sides of a gap, and says that it has been ever since.
func servedThrough(u *check.Upgrade, gap timeline.Span) bool {
	serving := func(pod *corev1.Pod) bool { return pod != nil && canaries.Serving(pod) }
	readySince := func(pod *corev1.Pod) time.Time {
		return timeline.PodCondition(pod, corev1.PodReady).LastTransitionTime.Time
	}
	for _, series := range u.Timeline.Pods.In(u.Canaries.Made.Namespace) {
		before := series.At(gap.From)
		after := series.At(gap.To)
		if serving(before) && serving(after) && readySince(before).Equal(readySince(after)) {
			return true
		}
	}
	return false
}
