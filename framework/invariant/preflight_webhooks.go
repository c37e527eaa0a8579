package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// webhooksStayCallable holds when each webhook that fails closed, and that the upgrade's own writes meet, has a server throughout.
var webhooksStayCallable = check.Check{
	Name:   "[preflight] Admission webhooks keep a server",
	Labels: []string{"preflight", "webhook"},
	Body:   checkWebhooks,
}

func checkWebhooks(t *check.T, u *check.Upgrade) {
	recorded := u.Timeline
	needMonitors(t, u, measure.ForecastMonitor)
	if !recorded.Has(kinds.MutatingWebhookConfiguration) {
		needOptional(t, u, kinds.ValidatingWebhookConfiguration)
	}
	for _, outage := range u.Plan.Forecast.Webhooks {
		fails := symptom.WebhookWouldFail.Of(outage.Configuration).With(outage.Name).During(now(u))
		assert := t.Must
		if outage.Conditional {
			assert = t.Should
		}
		name := words.Excerpt(outage.Name)
		assert(fails).Expect(outage.Dead()).To(BeFalse(), "webhook %s fails closed, and has no server", name)
		assert(fails).Expect(outage.Lasting && outage.Together).To(BeFalse(), "webhook %s loses its last server at the drain of %s, and is needed to replace it", name, outage.Node)
		// The platform's own engineers have chosen how many replicas theirs have.
		if outage.Lasting || (outage.Together && !timeline.Platform(outage.Service.Namespace)) {
			t.Should(fails).Expect(outage.Node).To(BeEmpty(), "webhook %s has no server while %s drains", name, outage.Node)
		}
	}
	if unseen := u.Plan.Forecast.UnseenWebhooks; len(unseen) > 0 {
		t.Skip("who serves %s is not in the evidence", words.List(unseen))
	}
	t.Passed("no webhook that fails closed is or will be without a server")
}
