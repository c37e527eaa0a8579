package rules

import (
	"cmp"
	"fmt"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codeDrainBlocked = Code{
	Name: "DrainBlocked", Family: diagnose.DrainFamily, Depth: diagnose.Restates,
	Meaning: "a drain is held up by something that is not in the evidence",
}

var drainBlocked = Rule{Explains: Kinds{drainUnexplained}, Gives: []Code{codeDrainBlocked}, Look: describeBlockedDrain}

func describeBlockedDrain(v View, s Symptom) []Finding {
	node := s.Subject.Name
	cause := unexplainedDrain(v, node)
	cause.Subject = s.Subject
	cause.Group = "drain"
	if pool := facts.PoolOf(v, node); pool != nil {
		cause.Subject = ref.Pool(pool.Name)
		cause.Affected = []ref.Object{s.Subject}
		cause.Group = ""
		if draining := facts.DrainingByPool(v)[pool.Name]; draining > 1 {
			cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("get nodes"), "the nodes' annotations",
				"In all, %d nodes of the pool are draining, and %d are marked Degraded.", draining, pool.Status.DegradedMachineCount))
		}
	}
	var pods []string
	for _, pod := range drain.Remaining(v.Timeline, node, v.Now) {
		pods = append(pods, ref.Pod(pod.Pod).String())
	}
	if len(pods) > 0 {
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("get pods -A --field-selector %s", "spec.nodeName="+node), "spec.nodeName",
			"It still has %s, held by no PDB, finalizer or webhook that is known.", words.List(pods)))
	}
	if budgets := unplacedBudgets(v); len(budgets) > 0 {
		cause.Chain = append(cause.Chain, v.Link(v.CLI.Run("get pdb -A"), "disruptionsAllowed 0",
			"These PDBs allow no eviction, but where their pods run was not collected: %s.", words.List(budgets)))
	}
	return diagnose.Because(cause)
}

func unexplainedDrain(v View, node string) *Cause {
	return &Cause{
		Code: codeDrainBlocked, Confidence: diagnose.Unsure,
		Summary: "the drain of " + node + " is held up by something that is not in the evidence",
		Missing: cmp.Or(facts.Uncollected(v, kinds.Pod, kinds.PodDisruptionBudget), "the error that the evictions get: "+v.CLI.DrainLog()),
		Remedy:  advice.Lines(advice.Try(v.CLI.DrainLog(), `its lines "error when evicting" name the pod and the reason`)),
	}
}

func unplacedBudgets(v View) []string {
	return diagnose.Cached(v, "PDBs without pods", func() (names []string) {
		for _, budget := range drain.Unseen(v.Timeline, v.Now) {
			names = append(names, ref.Budget(budget).String())
		}
		return names
	})
}

// poolReportsBlockedDrain has only the pool's summary of its nodes to go on.
var poolReportsBlockedDrain = Rule{Explains: Kinds{poolHeldUp}, Gives: []Code{codeDrainBlocked}, Look: findReportedDrain}

func findReportedDrain(v View, s Symptom) []Finding {
	degraded := drain.PoolCondition(facts.Pool(v, s.Subject.Name), mcfgv1.MachineConfigPoolNodeDegraded)
	if degraded.Status != corev1.ConditionTrue || !messages.DrainFailed(degraded.Message) {
		return nil
	}
	message := words.Excerpt(degraded.Message)
	cause := unexplainedDrain(v, "a node")
	cause.Subject = s.Subject
	cause.Confidence = diagnose.Likely
	cause.Chain = []Link{v.Link(v.CLI.Get(s.Subject), message, "%s %s reports: %s", s.Subject.Kind, s.Subject, message)}
	cause.Missing = cmp.Or(facts.Uncollected(v, kinds.Node, kinds.Pod, kinds.PodDisruptionBudget), cause.Missing)
	cause.Logs = facts.DrainerLogs(v, "")
	return diagnose.Because(cause)
}

var evictionInLog = Rule{Explains: Kinds{evictionLogged}, Gives: []Code{codeDrainBlocked}, Look: quoteLoggedEviction}

func quoteLoggedEviction(v View, s Symptom) []Finding {
	cause := facts.FromDrainLog(v, s.Subject, s.Detail)
	cause.Code = codeDrainBlocked
	cause.Summary = fmt.Sprintf("pod %s is not evicted", s.Subject)
	if messages.BudgetRefuses(s.Detail) {
		cause.Summary = fmt.Sprintf("a PDB that is not in the dump keeps pod %s from being evicted", s.Subject)
	}
	cause.Remedy = advice.Lines(advice.Try(facts.HowToSeePod(v, s.Subject), "shows what holds the pod; do not delete a PDB before you know what it protects"))
	return diagnose.Because(cause)
}

// budgetLacksPods explains a PDB none of whose pods is unready. Either one is missing, or nobody has counted them.
var budgetLacksPods = Rule{Explains: Kinds{budgetExhausted}, Gives: []Code{codeDrainBlocked}, Look: askForMissingPods}

func askForMissingPods(v View, s Symptom) []Finding {
	held := facts.Pod(v, ref.PodNamed(s.Subject.Namespace, s.Detail))
	if held == nil {
		return nil
	}
	workload := facts.WorkloadOf(held)
	return diagnose.Found(Finding{
		Next: []Symptom{controllersIdle.Of(workload), podsNotCreated.Of(workload)},
		Cause: &Cause{
			Code: codeDrainBlocked, Confidence: diagnose.Likely, Subject: s.Subject,
			Summary: fmt.Sprintf("PDB %s allows no eviction, although none of its pods is unready", s.Subject),
			Missing: "why it has too few pods: " + v.CLI.Events(s.Subject.Namespace),
			Remedy:  "get the workload's missing pods created; leave the PDB alone, since it protects the last healthy ones",
		},
	})
}
