package rules

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

var cvoHasNoLeader = Rule{Explains: Kinds{releaseNotApplied}, Look: findVacancyNow}

func findVacancyNow(v View, s Symptom) (findings []Finding) {
	if !facts.Applying(v) {
		return nil
	}
	for _, vacancy := range facts.Vacancies(v) {
		stillIdle := vacancy.Idle && v.Now.After(vacancy.To)
		if !vacancy.Contains(v.Now) && !stillIdle {
			continue
		}
		finding := Finding{Since: vacancy.From}
		// With no controller manager, nothing makes the operator's next pod.
		if len(facts.CVOPods(v)) == 0 {
			finding.Next = []Symptom{controllersIdle.Of(s.Subject)}
		}
		finding.Next = append(finding.Next, leaseVacant.Of(s.Subject).During(vacancy.Span))
		findings = append(findings, finding)
	}
	return findings
}

// cvoRefusesRelease is for releases before 4.10, whose history names the target even while it is refused.
var cvoRefusesRelease = Rule{Explains: Kinds{releaseNotApplied}, Look: findLateRefusal}

func findLateRefusal(v View, s Symptom) []Finding {
	failing, since := facts.CVOFailing(v)
	if since.IsZero() || !facts.Applying(v) {
		return nil
	}
	refusal, refusing := acknowledgement.Refusing(v.Version().At(v.Now))
	if !refusing || refusal.Type != failing.Type {
		return nil
	}
	return diagnose.Found(Finding{Since: since, Next: []Symptom{refused.Of(s.Subject).During(timeline.Span{From: since, To: v.Now, Open: true})}})
}

var noLeaderAfterFault = Rule{Explains: Kinds{symptom.NoLeader}, Look: findVacancyAfterFault}

func findVacancyAfterFault(v View, s Symptom) []Finding {
	for _, vacancy := range slices.Backward(facts.Vacancies(v)) {
		if _, overlaps := vacancy.Clip(v.Span); overlaps {
			return diagnose.Ask(leaseVacant.Of(s.Subject).During(vacancy.Span))
		}
	}
	return diagnose.Because(v.Unknown(s.Subject, "the cluster-version operator did not recover from a fault, and nothing shows why", "its log: "+v.CLI.CVOLog(),
		v.Link(v.CLI.Get(facts.CVOLock(v)), "renewTime and holderIdentity", "It was not seen to lead for %s.", v.Age(v.Span.From))))
}
