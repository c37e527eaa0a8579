package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// evictedPodsFindNodes holds when the forecast leaves no running pod's replacement Pending once every node is back.
var evictedPodsFindNodes = check.Check{
	Name:   "[preflight] Evicted pods find a node again",
	Labels: []string{"preflight", "drain"},
	Body: func(t *check.T, u *check.Upgrade) {
		needForecast(t, u)
		for _, stranded := range u.Plan.Forecast.Stranded {
			pending := symptom.PodWouldStrand.Of(ref.Pod(stranded.Pod)).During(now(u))
			asCertainAs(t, stranded.Certainty, pending).Expect(stranded).To(BeZero(), "once pod %s is evicted, its replacement fits no node", pending.Subject)
		}
		needAllPods(t, u)
		t.Passed("every evicted pod is replaced")
	},
}
