package rules

import (
	"fmt"
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

var codeUpdateRisk = Code{
	Name: "UpdateRisk", Family: diagnose.TargetFamily, Depth: diagnose.Explains,
	Meaning: "a conditional update's risk applies to this cluster",
}

var updateRisk = Rule{Explains: Kinds{symptom.TargetHasRisk}, Gives: []Code{codeUpdateRisk}, Look: describeRisk}

func describeRisk(v View, s Symptom) []Finding {
	plan := v.Upgrade.Plan
	risks := plan.Target.Offer.Risks
	risk := risks[slices.IndexFunc(risks, func(r target.Risk) bool { return r.Name == s.Detail })]
	name := words.Excerpt(risk.Name)
	list := v.CLI.Run("adm upgrade --include-not-recommended")
	cause := &Cause{
		Code: codeUpdateRisk, Confidence: diagnose.Confirmed, Subject: s.Subject, Group: risk.Name,
		Summary: fmt.Sprintf("the update to %s has the risk %s, which applies to this cluster", plan.Targets[0], name),
		Chain:   []Link{v.Link(list, "status.conditionalUpdates", "The update service says: %s", words.Excerpt(risk.Message))},
		Remedy: advice.Lines(
			advice.Try(v.CLI.Run("adm upgrade"), "lists the updates that are recommended"),
			advice.Try("read "+words.Excerpt(risk.URL)+", and accept the risk", "the cluster does not refuse the update"),
		),
	}
	if risk.Unevaluated {
		cause.Confidence = diagnose.Likely
		cause.Summary = fmt.Sprintf("the update to %s has the risk %s, which may apply to this cluster", plan.Targets[0], name)
		cause.Missing = "whether it does, since the cluster could not work that out: " + list
	}
	return diagnose.Because(cause)
}
