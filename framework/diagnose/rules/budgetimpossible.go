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
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

var codeBudgetImpossible = Code{
	Name: "BudgetImpossible", Family: diagnose.DrainFamily, Depth: diagnose.Explains,
	Meaning: "a PDB allows no eviction even when all its pods are healthy",
}

var budgetImpossible = Rule{Explains: Kinds{budgetNeverAllows}, Gives: []Code{codeBudgetImpossible}, Look: describeImpossibleBudget}

func describeImpossibleBudget(v View, s Symptom) []Finding {
	budget := facts.Budget(v, s.Subject)
	pod := facts.Pod(v, ref.PodNamed(s.Subject.Namespace, s.Detail))
	cause := impossibleBudget(v, budget, "the eviction of pod "+s.Detail, facts.WorkloadOf(pod))
	cause.Affected = []ref.Object{ref.Pod(pod)}
	owner := facts.OwnerOf(v, budget)
	lift := facts.LiftOf(v, budget, pod)
	if lift.Answer != owners.No {
		// A switchover or a migration takes its time.
		cause.Confidence = diagnose.Likely
		cause.Urgency = diagnose.WhenChecked
		cause.Summary = fmt.Sprintf("PDB %s allows no eviction of pod %s until %s lifts it", s.Subject, s.Detail, owner)
	}
	if lift.Answer == owners.Yes {
		lift.Why = fmt.Sprintf("The PDB belongs to %s, which should have moved the pod by now.", owner)
		cause.Missing = "why it has not: that operator's log"
		cause.Remedy = fmt.Sprintf("see that %s runs, and read its log; leave the PDB alone, since it protects the pod until that has been moved", owner)
	}
	if lift.Why != "" {
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Get(s.Subject), "its owner and its selector", "%s", lift.Why))
	}
	return diagnose.Because(cause)
}

// uncollectedBudgetImpossible goes by a PDB's status alone.
var uncollectedBudgetImpossible = Rule{Explains: Kinds{symptom.BudgetAtZero}, Gives: []Code{codeBudgetImpossible}, Look: inferImpossibleBudget}

func inferImpossibleBudget(v View, s Symptom) []Finding {
	budget := facts.Budget(v, s.Subject)
	cause := impossibleBudget(v, budget, "an eviction", ref.Object{})
	cause.Confidence = diagnose.Likely
	_, cause.Missing = facts.UncollectedPods(v, budget)
	return diagnose.Because(cause)
}

func impossibleBudget(v View, budget *policyv1.PodDisruptionBudget, eviction string, workload ref.Object) *Cause {
	subject := ref.Budget(budget)
	setting := "minAvailable: " + budget.Spec.MinAvailable.String()
	if budget.Spec.MinAvailable == nil {
		setting = "maxUnavailable: " + budget.Spec.MaxUnavailable.String()
	}
	replicas := max(drain.Replicas(v.Timeline, budget, v.Now), budget.Status.ExpectedPods)
	sameSpec := func(b *policyv1.PodDisruptionBudget) bool { return b.Generation == budget.Generation }
	why := fmt.Sprintf("With %s and %s, it allows no eviction even when all are healthy.", setting, words.Count(replicas, "replica"))
	if drain.Uncountable(budget) {
		why = fmt.Sprintf("With %s it has to know how many pods there should be. Their owner does not say, so it allows no eviction.", setting)
	}
	return &Cause{
		Code: codeBudgetImpossible, Confidence: diagnose.Confirmed, Subject: subject, Urgency: diagnose.AtOnce,
		Since:   v.Budgets.Series(subject.Namespace, subject.Name).Since(v.Now, sameSpec),
		Summary: fmt.Sprintf("PDB %s can never allow %s", subject, eviction),
		Chain:   []Link{v.Link(v.CLI.Get(subject), setting, "%s", why)},
		Remedy:  advice.Lines(budgetRemedies(v, budget, workload)...),
	}
}

func budgetRemedies(v View, budget *policyv1.PodDisruptionBudget, workload ref.Object) []advice.Remedy {
	if budget.Labels[recording.RunLabel] != "" {
		return []advice.Remedy{advice.Try("upgradecheck cleanup", "the PDB is that of a block-drain fault")}
	}
	if drain.Uncountable(budget) && !facts.OwnerOf(v, budget).Exists() {
		return []advice.Remedy{advice.Try("give the PDB a whole number in minAvailable, below the number of its pods", "no downtime")}
	}
	relax := facts.RelaxBudget(v, budget, `{"spec":{"minAvailable":null,"maxUnavailable":1}}`, "risk: one replica is down while it moves")
	// No number of replicas satisfies these.
	if budget.Spec.MinAvailable == nil || budget.Spec.MinAvailable.String() == "100%" || facts.OwnerOf(v, budget).Exists() {
		return []advice.Remedy{relax}
	}
	return []advice.Remedy{facts.AddReplica(v, workload, "run one more replica than the PDB needs"), relax}
}
