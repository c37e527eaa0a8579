package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

// targetIsOffered holds when the update service offers the first target. A risk of it only warns, since the cluster accepts it.
var targetIsOffered = check.Check{
	Name:   "[preflight] The target is on offer",
	Labels: []string{"preflight", "target"},
	Body:   checkOffer,
}

func checkOffer(t *check.T, u *check.Upgrade) {
	t.Needs(kinds.ClusterVersion)
	m := needTarget(t, u)
	if m.Assumed {
		t.Skip("no target was named with --to")
	}
	first := m.Hops[0].Name
	if release.Refusal(u.Timeline.Version().At(u.Timeline.End), first) != "" {
		t.Skip("ClusterVersion would refuse %s", first)
	}
	if m.Offer.Unknown != "" {
		t.Skip("nobody knows whether %s is on offer, or has risks: %s", first, m.Offer.Unknown)
	}
	t.Must(symptom.TargetNotOffered.Of(ref.Version()).During(now(u))).Expect(m.Offer.Offered).To(BeTrue(), "%s is not among the cluster's updates", first)
	for _, risk := range m.Offer.Risks {
		applies := symptom.TargetHasRisk.Of(ref.Version()).With(risk.Name).During(now(u))
		t.Should(applies).Expect(risk).To(BeZero(), "%s has the known risk %s", first, words.Excerpt(risk.Name))
	}
	t.Passed("%s is on offer, and no known risk applies", first)
	if len(m.Hops) > 1 {
		t.Passed("%s is on offer, and no known risk applies; the later hops are offered only once it is reached", first)
	}
}
