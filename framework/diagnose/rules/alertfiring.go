package rules

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

var codeAlertFiring = Code{
	Name: "AlertFiring", Family: diagnose.OtherFamily, Depth: diagnose.Explains,
	Meaning: "an alert fires, and no other cause covers what its labels name",
}

var alertFiring = Rule{Explains: Kinds{symptom.AlertFires}, Gives: []Code{codeAlertFiring}, Look: describeAlert}

func describeAlert(v View, s Symptom) []Finding {
	alerts := v.Upgrade.Alerts
	alert := alerts[slices.IndexFunc(alerts, func(a noise.Alert) bool { return a.ID() == s.Detail })]
	name := words.Excerpt(alert.Name)
	query := words.Command("promtool query instant PROMETHEUS %s", fmt.Sprintf("ALERTS{alertname=%q}", name))
	cause := &Cause{
		Code: codeAlertFiring, Confidence: diagnose.Confirmed, Subject: ref.Object{Kind: "Alert", Namespace: words.Excerpt(alert.Namespace), Name: name},
		Affected: alertSubjects(v, alert),
		Summary:  fmt.Sprintf("alert %s fires", name),
		Chain: []Link{v.Link(query, "the series ALERTS",
			"It fired for %s from %s, with severity %s.", words.Duration(v.Span.Length()), words.Clock(v.Span.From), words.Excerpt(cmp.Or(alert.Severity, "none")))},
		Missing: "why it fires; its rule's description and runbook say where to look",
		Remedy:  advice.Lines(advice.Do("follow the alert's runbook"), advice.Do(words.Command("if it is expected on this cluster, pass --allow-alert %s", name))),
	}
	if v.Upgrade.Plan != nil {
		cause.Chain[0].Statement = fmt.Sprintf("It fires now, with severity %s.", words.Excerpt(cmp.Or(alert.Severity, "none")))
	}
	if alert.Older {
		cause.Since = alert.Spans[0].From.Add(-time.Second)
	}
	return diagnose.Because(cause)
}

// alertSubjects prefers an operator, since an alert about one also has the labels of the pod that exports its metric.
func alertSubjects(v View, alert noise.Alert) []ref.Object {
	pod := ref.PodNamed(alert.Namespace, alert.Pod)
	switch {
	case v.Operators.Series("", alert.Object).At(v.Now) != nil:
		return []ref.Object{ref.Operator(alert.Object)}
	case facts.Pod(v, pod) != nil:
		return []ref.Object{pod}
	case facts.Node(v, alert.Node) != nil:
		return []ref.Object{ref.Node(alert.Node)}
	}
	return nil
}
