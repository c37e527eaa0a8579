package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// workloadsOutliveDrains warns of users' workloads that a drain takes down, and of pods that it deletes for good. Neither blocks an upgrade.
var workloadsOutliveDrains = check.Check{
	Name:   "[preflight] Workloads keep a ready pod through the drains",
	Labels: []string{"preflight", "workloads"},
	Body: func(t *check.T, u *check.Upgrade) {
		needForecast(t, u)
		for _, pod := range u.Plan.Forecast.Lost {
			lost := symptom.PodWouldBeLost.Of(ref.Pod(pod)).During(now(u))
			t.Should(lost).Expect(pod.OwnerReferences).NotTo(BeEmpty(), "nothing recreates pod %s after the drain of %s", lost.Subject, pod.Spec.NodeName)
		}
		for _, outage := range u.Plan.Forecast.Outages {
			down := symptom.WorkloadWouldGoDown.Of(outage.Workload).During(now(u))
			t.Should(down).Expect(outage).To(BeZero(), "%s %s is down while %s drains", outage.Workload.Kind, outage.Workload, outage.Node)
		}
		needAllPods(t, u)
		t.Passed("no workload loses its last ready pod")
	},
}
