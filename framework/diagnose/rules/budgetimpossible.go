package rules

import (
	"fmt"

	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeBudgetImpossible = Code{
	Name: "BudgetImpossible", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "a PDB allows no eviction even when all its pods are healthy",
}

var budgetImpossible = Rule{Explains: Kinds{budgetNeverAllows}, Gives: []Code{codeBudgetImpossible}, Look: describeImpossibleBudget}

func describeImpossibleBudget(v View, s Symptom) []Finding {
	cause := impossibleBudget(v, facts.Budget(v, s.Subject), "the eviction of pod "+s.Detail)
	cause.Affected = []ref.Object{ref.PodNamed(s.Subject.Namespace, s.Detail)}
	return diagnose.Because(cause)
}

// uncollectedBudgetImpossible goes by a PDB's status alone.
var uncollectedBudgetImpossible = Rule{Explains: Kinds{symptom.BudgetAtZero}, Gives: []Code{codeBudgetImpossible}, Look: inferImpossibleBudget}

func inferImpossibleBudget(v View, s Symptom) []Finding {
	budget := facts.Budget(v, s.Subject)
	cause := impossibleBudget(v, budget, "an eviction")
	cause.Confidence = diagnose.Likely
	_, cause.Missing = facts.UncollectedPods(v, budget)
	return diagnose.Because(cause)
}

func impossibleBudget(v View, budget *policyv1.PodDisruptionBudget, eviction string) *Cause {
	subject := ref.Budget(budget)
	setting := "minAvailable: " + budget.Spec.MinAvailable.String()
	if budget.Spec.MinAvailable == nil {
		setting = "maxUnavailable: " + budget.Spec.MaxUnavailable.String()
	}
	replicas := max(drain.Replicas(v.Timeline, budget, v.Now), budget.Status.ExpectedPods)
	sameSpec := func(b *policyv1.PodDisruptionBudget) bool { return b.Generation == budget.Generation }
	return &Cause{
		Code: codeBudgetImpossible, Confidence: diagnose.Confirmed, Subject: subject, Urgency: diagnose.AtOnce,
		Since:   v.Budgets.Series(subject.Namespace, subject.Name).Since(v.Now, sameSpec),
		Summary: fmt.Sprintf("PDB %s can never allow %s", subject, eviction),
		Chain:   []Link{v.Link(v.CLI.Get(subject), setting, "With %s and %s, it allows no eviction even when all are healthy.", setting, words.Count(replicas, "replica"))},
		Remedy:  advice.Lines(budgetRemedies(v, budget)...),
	}
}

func budgetRemedies(v View, budget *policyv1.PodDisruptionBudget) []advice.Remedy {
	if budget.Labels[recording.RunLabel] != "" {
		return []advice.Remedy{advice.Try("upgradecheck cleanup", "the PDB is that of a block-drain fault")}
	}
	patch := v.CLI.Run("-n %s patch pdb %s --type=merge -p %s", budget.Namespace, budget.Name, `{"spec":{"minAvailable":null,"maxUnavailable":1}}`)
	relax := advice.Try(patch, "risk: one replica is down while it moves")
	// No number of replicas satisfies these.
	if budget.Spec.MinAvailable == nil || budget.Spec.MinAvailable.String() == "100%" {
		return []advice.Remedy{relax}
	}
	return []advice.Remedy{advice.Try("run one more replica than the PDB needs", "no downtime"), relax}
}
