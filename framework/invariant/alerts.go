package invariant

import (
	"cmp"
	"fmt"
	"slices"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// noAlertFires holds when no alert fires but the allowed ones. One of severity info only warns.
var noAlertFires = check.Check{
	Name:   "[sig-instrumentation] No unexpected alert fires during or after the upgrade",
	Labels: []string{"alerts"},
	Body:   checkAlerts,
}

func checkAlerts(t *check.T, u *check.Upgrade) {
	header := u.Timeline.Header
	switch {
	case header == nil || header.Alerts == nil:
		t.Skip("alerts were not collected")
	case header.Alerts.Absent != "":
		t.Skip("%s", header.Alerts.Absent)
	}
	needUpgrade(t, u, kinds.Namespace)
	needMonitors(t, u, "alerts")
	needWholeHop(t, u)
	t.Part(func(t *check.T) { checkAlertEvidence(t, u) })

	allowed := append([]string{noise.Watchdog}, u.Config.Alerts.Allowed...)
	for _, alert := range u.Alerts {
		fires := symptom.AlertFires.Of(ref.Object{Kind: "Alert", Namespace: alert.Namespace, Name: alert.Name}).With(alert.ID())
		charged := u.Unexplained(fires, alert.Spans)
		if len(charged) == 0 {
			continue
		}
		what := fmt.Sprintf("alert %s (%s) fired for %s", words.Excerpt(alert.Name), words.Excerpt(cmp.Or(alert.Severity, "no severity")), words.Duration(timeline.Total(charged)))
		if alert.Older {
			what += ", as it did before the upgrade"
		}
		assert := t.Must
		if alert.Severity == "info" {
			assert = t.Should
		}
		assert(fires.During(last(charged))).Expect(allowed).To(ContainElement(alert.Name), "%s", what)
	}
	t.Passed("no alert fired but those allowed, and Watchdog did throughout")
}

// checkAlertEvidence is inconclusive unless Watchdog is known to have fired throughout. Prometheus keeps
// history, so a query that failed is made good by the next that does not.
func checkAlertEvidence(t *check.T, u *check.Upgrade) {
	source := u.Timeline.Header.Alerts.Name
	query := u.Timeline.AlertQuery
	var silences []timeline.Span
	for _, span := range u.AlertsUnknown {
		if span.Length() > 2*u.Config.Alerts.Interval.Duration {
			silences = append(silences, span)
		}
	}
	switch {
	case query == nil:
		t.Inconclusive("%s never answered", source)
	case query.Error != "" && (u.Window.Open || len(silences) > 0):
		t.Inconclusive("the query of %s failed: %s", source, words.Excerpt(query.Error))
	case !slices.ContainsFunc(u.Alerts, func(a noise.Alert) bool { return a.Name == noise.Watchdog }):
		t.Inconclusive("%s has no Watchdog alert, so its silence shows nothing", source)
	case len(silences) > 0:
		tolerateOnSingleNode(t, u)
		t.Inconclusive("Watchdog did not fire for %s from %s, so other alerts may have been missed", words.Duration(timeline.Total(silences)), words.Clock(silences[0].From))
	}
}
