package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// noRemovedAPIIsUsed holds when no client has lately called an API that a target removes. A call by an unknown client only warns.
var noRemovedAPIIsUsed = check.Check{
	Name:   "[preflight] No client uses an API that the target removes",
	Labels: []string{"preflight", "target"},
	Body: func(t *check.T, u *check.Upgrade) {
		m := needTarget(t, u)
		if m.Last().Kubernetes <= m.From.Kubernetes {
			t.Skip("a patch update removes no API")
		}
		if u.Plain && !u.Timeline.Has(kinds.APIRequestCount) {
			t.Skip("only the API server's metrics show that, and they were not read; preflight reads them from a live cluster")
		}
		needOptional(t, u, kinds.APIRequestCount)
		for _, api := range m.RemovedAPIs {
			used := symptom.TargetRemovesAPI.Of(ref.Object{Kind: kinds.APIRequestCount.Kind, Name: api.Name})
			forTarget(t, u, used).Expect(api.Callers).To(BeEmpty(), "%s is in use, and Kubernetes %s removes it", api.Name, api.Release)
			t.Should(used.During(now(u))).Expect(api).To(BeZero(), "%s has been called, and Kubernetes %s removes it", api.Name, api.Release)
		}
		t.Passed("none was called in the last 24 hours, which is all that the cluster remembers")
		if u.Plain {
			t.Passed("none was called since the API server that answered was started")
		}
	},
}
