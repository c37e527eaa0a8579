package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var codeAPIServiceUnavailable = Code{
	Name: "APIServiceUnavailable", Family: diagnose.ControlPlaneFamily, Depth: diagnose.Explains,
	Meaning: "an aggregated API is unavailable, and that is as deep as the evidence goes",
}

var apiServiceUnavailable = Rule{Explains: operatorTrouble, Gives: []Code{codeAPIServiceUnavailable}, Look: findAwaitedAPIs}

func findAwaitedAPIs(v View, s Symptom) (findings []Finding) {
	o := facts.OperatorNamed(v, s.Subject.Name)
	if len(o.Complaints) == 0 {
		return nil
	}
	complained := o.ComplainedSince()
	for _, api := range facts.DownAPIs(v) {
		named := strings.Contains(o.Messages(), api.Spec.Group)
		together := api.Since().Sub(complained).Abs() < reactionTime
		if !named && (!together || !slices.Contains(o.Layout.Namespaces, api.Spec.Service.Namespace)) {
			continue
		}
		service := api.Spec.Service.Namespace + "/" + api.Spec.Service.Name
		finding := Finding{
			Since: api.Since(), Inferred: !named,
			Links: []Link{v.Link(v.CLI.Get(api.Ref), api.Describe(), "APIService %s has been unavailable for %s: %s", api.Name, v.Age(api.Since()), api.Describe())},
			Next:  []Symptom{noAnswer.Of(api.Ref).With(api.Condition.Message).During(timeline.Span{From: api.Since(), To: v.Now, Open: true})},
			Cause: &Cause{
				Code: codeAPIServiceUnavailable, Confidence: diagnose.Confirmed, Subject: api.Ref, Group: service, Since: api.Since(), Urgency: diagnose.AfterPatience,
				Summary: fmt.Sprintf("aggregated API %s is unavailable (%s)", api.Name, words.Excerpt(api.Condition.Reason)),
				Missing: "what its server says: " + v.CLI.Run("-n %s get pods,endpoints", api.Spec.Service.Namespace),
				Remedy: advice.Lines(
					advice.Do("get the pods behind Service "+service+" to answer; after a 401 or an x509 error, have their certificate issued again and restart them"),
					advice.Try(v.CLI.Run("delete apiservice %s", api.Name), "only if its add-on has been removed; risk: that API goes away"),
				),
			},
		}
		if !named {
			finding.Cause.Confidence = diagnose.Likely
		}
		// Its server may be another operator's operand.
		if owner := facts.OperatorServing(v, api.Spec.Service.Namespace); owner != nil && owner.Name != o.Name && len(owner.Complaints) > 0 {
			finding.Next = append(finding.Next, operatorUnwell.Of(owner.Ref))
			finding.Ignore = []Code{codeOperatorUnhealthy, diagnose.Unknown}
		}
		findings = append(findings, finding)
	}
	return findings
}
