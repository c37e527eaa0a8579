package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// addOnsSupportTarget holds when no installed operator has a limit below a target. OLM itself looks only one minor version ahead.
var addOnsSupportTarget = check.Check{
	Name:   "[preflight] Add-ons support the target",
	Labels: []string{"preflight", "target"},
	Body: func(t *check.T, u *check.Upgrade) {
		t.Needs(kinds.ClusterVersion)
		m := needTarget(t, u)
		needOptional(t, u, kinds.ClusterServiceVersion)
		for _, addOn := range m.AddOns {
			forTarget(t, u, symptom.TargetOutrunsAddOn.Of(addOn.Object)).Expect(addOn).To(BeZero(), "%s supports %s at most", addOn.Object, words.Excerpt(addOn.Limit))
		}
		t.Passed("no add-on's limit stands in the way of %s", m.Last().Name)
	},
}
