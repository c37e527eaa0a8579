package invariant

import (
	"cmp"
	"fmt"
	"slices"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// noAlertFires holds when no alert fires but the allowed ones. Most others only warn.
var noAlertFires = check.Check{
	Name:   "[sig-instrumentation] No unexpected alert fires during or after the upgrade",
	Labels: []string{"alerts"},
	Body:   checkAlerts,
}

func checkAlerts(t *check.T, u *check.Upgrade) {
	needAlerts(t, u)
	needUpgrade(t, u, kinds.Namespace)
	needMonitors(t, u, "alerts")
	needWholeHop(t, u)
	t.Part(func(t *check.T) { checkAlertEvidence(t, u) })

	allowed := append([]string{noise.Watchdog}, u.Config.Alerts.Allowed...)
	for _, alert := range u.Alerts {
		fires := alertFires(alert)
		charged := u.Unexplained(fires, alert.Spans)
		if len(charged) == 0 {
			continue
		}
		what := fmt.Sprintf("alert %s (%s) fired for %s", words.Excerpt(alert.Name), words.Excerpt(cmp.Or(alert.Severity, "no severity")), words.Duration(timeline.Total(charged)))
		if alert.Older {
			what += ", as it did before the upgrade"
		}
		assert := t.Should
		if why := whyAlertFails(u, alert); why != "" {
			assert = t.Must
			what += why
		}
		assert(fires.During(last(charged))).Expect(allowed).To(ContainElement(alert.Name), "%s", what)
	}
	t.Passed("no alert fired but those allowed, and Watchdog did throughout")
}

// whyAlertFails is a clause for the message, or "" for an alert that only warns.
func whyAlertFails(u *check.Upgrade, alert noise.Alert) string {
	usual := alert.Severity == "info" || slices.Contains(config.OpenShift().UsualAlerts, alert.Name)
	ended := !u.Finished.IsZero() || u.Stalled
	switch {
	case alert.Older:
		return ""
	case alert.Severity == "critical" && last(alert.Spans).Open && ended:
		return "; it began in the upgrade, and still fires"
	case u.Config.Strict && !usual:
		return "; with --strict, an alert that begins in the upgrade fails"
	}
	return ""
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
		what := fmt.Sprintf("Watchdog did not fire for %s from %s", words.Duration(timeline.Total(silences)), words.Clock(silences[0].From))
		brief := longest(silences).Length() < config.OpenShift().WatchdogHole.Duration && last(silences).To.Before(u.Window.To)
		t.Assume().Expect(brief && !u.Config.Strict).To(BeTrue(), "%s, so other alerts may have been missed", what)
		t.Warn(what + ", as when Prometheus restarts with no storage")
	}
}

func needAlerts(t *check.T, u *check.Upgrade) {
	switch header := u.Timeline.Header; {
	case header == nil || header.Alerts == nil:
		t.Skip("alerts were not collected")
	case header.Alerts.Absent != "":
		t.Skip("%s", header.Alerts.Absent)
	}
}

func alertFires(alert noise.Alert) symptom.Symptom {
	return symptom.AlertFires.Of(ref.Object{Kind: "Alert", Namespace: alert.Namespace, Name: alert.Name}).With(alert.ID())
}
