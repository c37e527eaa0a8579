package rules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

var requestWaits = Rule{Explains: Kinds{symptom.RequestUnaccepted}, Look: describeWait}

func describeWait(v View, s Symptom) []Finding {
	u := v.Upgrade
	waited := words.Duration(u.Acknowledgement.Wait.Length())
	made := words.Clock(u.Requested)
	outcome := "has not been accepted after " + waited
	switch {
	case u.Undated:
		made = "a time that the snapshot does not show"
		outcome = "has not been accepted"
	case !u.Accepted.IsZero():
		outcome = "was accepted only after " + waited
	}
	unknown := v.Unknown(s.Subject, "the request "+outcome+", and nothing shows why", "the cluster-version operator's log: "+v.CLI.CVOLog())
	unknown.Logs = facts.CVOLogs(v)
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), "spec.desiredUpdate is not in status.desired", "The request for %s, made at %s, %s.", u.To, made, outcome)},
		Next:  []Symptom{waitUnexplained.Of(s.Subject)},
		Cause: unknown,
	})
}

// waitWasFilled names each refusal and each vacancy of the lease that filled a large part of the wait.
var waitWasFilled = Rule{Explains: Kinds{waitUnexplained}, Look: splitWait}

func splitWait(v View, s Symptom) (findings []Finding) {
	u := v.Upgrade
	refusals := u.Acknowledgement.Refusals
	for i, refusal := range slices.Backward(refusals) {
		final := i == len(refusals)-1 && u.Accepted.IsZero()
		if final || fillsWait(v, refusal.Span) {
			findings = append(findings, Finding{Next: []Symptom{refused.Of(s.Subject).During(refusal.Span)}})
		}
	}
	for _, vacancy := range facts.Vacancies(v) {
		if kind := vacancyKind(v, vacancy); kind != nil {
			findings = append(findings, Finding{Next: []Symptom{kind.Of(s.Subject).During(vacancy.Span)}})
		}
	}
	return findings
}

// vacancyKind is nil for a vacancy that has nothing to do with the wait.
func vacancyKind(v View, vacancy facts.Vacancy) *symptom.Kind {
	u := v.Upgrade
	_, duringWait := vacancy.Clip(u.Acknowledgement.Wait)
	// A successor that never reacts leaves the lost lease as the only lead.
	neverRead := duringWait && u.Acknowledgement.Seen.IsZero() && !vacancy.Before.Released
	lead := vacancy.Idle || neverRead
	switch {
	case fillsWait(v, vacancy.Span):
		return leaseVacant
	case u.Estimated && (vacancy.Open || lead):
		return leaseVacant
	case lead:
		return leaseLost
	}
	return nil
}

var releaseDownloaded = Rule{Explains: Kinds{waitUnexplained}, Look: findSlowDownload}

func findSlowDownload(v View, s Symptom) []Finding {
	var downloads []timeline.Span
	for _, series := range acknowledgement.Retrievals(v.Timeline, v.Upgrade.Hop) {
		downloads = append(downloads, series.Spans(v.Now, func(pod *corev1.Pod) bool { return !timeline.PodFinished(pod) })...)
	}
	if !fillsWait(v, downloads...) {
		return nil
	}
	return diagnose.Ask(downloadSlow.Of(s.Subject))
}

// fillsWait says whether some spans are a large part of the wait, beyond what faults explain.
func fillsWait(v View, spans ...timeline.Span) bool {
	wait := v.Upgrade.Unaccepted()
	excused := v.Upgrade.Delay(wait).Spans
	filled := timeline.Total(slices.Concat(timeline.Within(wait.Span, spans), excused)) - timeline.Total(excused)
	return filled > 0 && filled >= min(wait.Length()/3, v.Limits().Acknowledgement.Warn.Duration)
}

var requestWasRefused = Rule{Explains: Kinds{refused}, Look: describeRefusal}

func describeRefusal(v View, s Symptom) []Finding {
	condition := facts.Describe(facts.Refusal(v))
	return diagnose.Found(Finding{
		Links: []Link{v.Link(v.CLI.Get(s.Subject), condition, "ClusterVersion refused it for %s with %s", words.Duration(s.Length()), condition)},
		Next:  []Symptom{refusalUnexplained.Of(s.Subject)},
	})
}

var refusedByPrecondition = Rule{Explains: Kinds{refusalUnexplained}, Look: findPreconditionRefusal}

func findPreconditionRefusal(v View, s Symptom) []Finding {
	refusal := facts.Refusal(v)
	if !strings.Contains(refusal.Reason, "Precondition") {
		return nil
	}
	return diagnose.Ask(symptom.RequestRefused.Of(s.Subject).With(refusal.Message))
}

var refusedForUnknownReason = Rule{Explains: Kinds{refusalUnexplained}, Look: quoteUnknownReason}

func quoteUnknownReason(v View, s Symptom) []Finding {
	summary := "the request is refused for a reason that this release of upgradecheck does not know: " + words.Excerpt(facts.Refusal(v).Reason)
	return diagnose.Because(v.Unknown(s.Subject, summary, "a rule for this reason"))
}
