package invariant

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/forecast"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

// budgetsAllowDrains holds when every drain of the forecast ends. What only may block one warns.
var budgetsAllowDrains = check.Check{
	Name:   "[preflight] Disruption budgets allow every node to drain",
	Labels: []string{"preflight", "drain"},
	Body:   checkBudgets,
}

func checkBudgets(t *check.T, u *check.Upgrade) {
	recorded := u.Timeline
	needForecast(t, u)
	for _, block := range u.Plan.Forecast.Blocks {
		// The check of the webhooks has the others.
		if block.Reason != forecast.Refused {
			blocked := symptom.DrainWouldBlock.Of(ref.Pod(block.Pod)).With(block.Node).During(now(u))
			asCertainAs(t, block.Certainty, blocked).Expect(block).To(BeZero(), "%s", describeBlock(block))
		}
	}
	for _, budget := range drain.Unseen(recorded, recorded.End) {
		if owners.Of(budget, u.Config.AllBudgetOwners()).DependsOnPods() {
			continue
		}
		atZero := symptom.BudgetAtZero.Of(ref.Budget(budget)).During(now(u))
		status := budget.Status
		t.Must(atZero).Expect(status.CurrentHealthy).To(BeNumerically("<", status.ExpectedPods), "PDB %s allows no eviction although all its pods are healthy", atZero.Subject)
		t.Should(atZero).Expect(status.DisruptionsAllowed).To(BeNumerically(">", 0), "PDB %s allows no eviction now", atZero.Subject)
	}
	t.Should().Expect(u.Plan.Forecast.UnseenVMs).To(BeZero(), "whether %s can migrate is not known; add the output of: %s",
		words.Count(u.Plan.Forecast.UnseenVMs, "VM"), advice.For(recorded).Run("get virtualmachineinstances -A -o yaml"))
	t.Assume().Expect(u.LacksForDrains()).To(BeEmpty(), func() string { return howToCollect(u) })
	t.Passed("no PDB stands in the way of a drain")
}

// forDrains are the resources that a forecast reads on any cluster.
const forDrains = "nodes,namespaces,pods,pdb,deployments,statefulsets,hpa,pvc,pv,services,endpointslices,validatingwebhookconfigurations,mutatingwebhookconfigurations"

func howToCollect(u *check.Upgrade) string {
	client := advice.For(u.Timeline)
	text := fmt.Sprintf("not all %s were collected; add the output of: %s", words.List(u.LacksForDrains()), client.Run("get "+forDrains+" -A -o yaml"))
	if !u.Timeline.Has(kinds.PodDisruptionBudget) {
		text += "; if the cluster has no PDB, also that of: " + client.Run("get pdb -A -o yaml > pdb.yaml")
	}
	return text
}

func describeBlock(block forecast.Block) string {
	verb := "would"
	if block.Certainty == forecast.Possible {
		verb = "may"
	}
	switch {
	case block.Reason == forecast.CannotMigrate:
		return fmt.Sprintf("the VM in pod %s cannot migrate", ref.Pod(block.Pod))
	case block.Budget == nil || block.Reason == forecast.Terminating:
		return fmt.Sprintf("pod %s %s block the drain of %s", ref.Pod(block.Pod), verb, block.Node)
	}
	return fmt.Sprintf("PDB %s %s block the drain of %s", ref.Budget(block.Budget), verb, block.Node)
}
