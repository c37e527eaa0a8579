package rules

import (
	"fmt"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeBudgetOverlap = Code{
	Name: "BudgetOverlap", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "several PDBs select one pod, which the eviction API refuses",
}

var narrowSelectors = advice.Try("narrow the PDBs' selectors so that each pod has one", "no downtime")

var budgetOverlap = Rule{Explains: Kinds{podNotEvicted, podHeld}, Gives: []Code{codeBudgetOverlap}, Look: findOverlappingBudgets}

func findOverlappingBudgets(v View, s Symptom) []Finding {
	pod, hold := facts.HoldOf(v, s.Subject)
	if hold != drain.Overlapping {
		return nil
	}
	cause := &Cause{
		Code: codeBudgetOverlap, Confidence: diagnose.Confirmed, Subject: s.Subject, Urgency: diagnose.AtOnce,
		Remedy: advice.Lines(narrowSelectors, advice.Try("delete all but the strictest of them", "risk: other pods that only they select lose their protection")),
	}
	var names []string
	for _, budget := range pod.Budgets {
		names = append(names, budget.Name)
		cause.Affected = append(cause.Affected, ref.Budget(budget))
		cause.Since = timeline.Latest(cause.Since, v.Budgets.Series(budget.Namespace, budget.Name).Changes[0].Time)
	}
	cause.Group = pod.Namespace + "/" + strings.Join(names, ",")
	cause.Summary = fmt.Sprintf("pod %s is selected by PDBs %s", s.Subject, words.List(names))
	cause.Chain = []Link{v.Link(v.CLI.Run("-n %s get pdb -o yaml", pod.Namespace), "their selectors all match the pod's labels",
		"Pod %s on %s is selected by PDBs %s. The eviction API refuses a pod with more than one, whatever they allow.", s.Subject, pod.Spec.NodeName, words.List(names))}
	return diagnose.Because(cause)
}

var overlapInLog = Rule{Explains: Kinds{evictionLogged}, Gives: []Code{codeBudgetOverlap}, Look: findLoggedOverlap}

func findLoggedOverlap(v View, s Symptom) []Finding {
	if !messages.SeveralBudgets(s.Detail) {
		return nil
	}
	cause := facts.FromDrainLog(v, s.Subject, s.Detail)
	cause.Code = codeBudgetOverlap
	cause.Confidence = diagnose.Confirmed
	cause.Summary = fmt.Sprintf("pod %s is selected by more than one PDB", s.Subject)
	cause.Remedy = advice.Lines(advice.Try(facts.HowToSeePod(v, s.Subject), "finds them"), narrowSelectors)
	return diagnose.Because(cause)
}
