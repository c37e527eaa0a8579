package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// budgetsAllowDrains holds when no PDB would hold up the drain of any node. One that is only at zero for now warns.
var budgetsAllowDrains = check.Check{
	Name:   "[preflight] Disruption budgets allow every node to drain",
	Labels: []string{"preflight", "drain"},
	Body:   checkBudgets,
}

func checkBudgets(t *check.T, u *check.Upgrade) {
	recorded := u.Timeline
	t.Needs(kinds.PodDisruptionBudget)
	if recorded.SingleNode {
		t.Skip("a single node is not drained")
	}
	for _, node := range recorded.Hosts() {
		blocked := symptom.DrainWouldBlock.Of(ref.Node(node)).During(now(u))
		for _, pod := range drain.MaybeHeld(recorded, node, recorded.End) {
			t.Part(func(t *check.T) { checkEviction(t, u, pod, blocked) })
		}
	}
	for _, budget := range drain.Unseen(recorded, recorded.End) {
		atZero := symptom.BudgetAtZero.Of(ref.Budget(budget)).During(now(u))
		status := budget.Status
		t.Must(atZero).Expect(status.CurrentHealthy).To(BeNumerically("<", status.ExpectedPods), "PDB %s allows no eviction although all its pods are healthy", atZero.Subject)
		t.Should(atZero).Expect(status.DisruptionsAllowed).To(BeNumerically(">", 0), "PDB %s allows no eviction now", atZero.Subject)
	}
	if recorded.Watched() {
		t.Needs(kinds.Pod)
	}
	if !recorded.HasAll(kinds.PodDisruptionBudget) || !recorded.HasAll(kinds.Pod) {
		t.Skip("no PDB that was collected stands in the way of a drain, but not all PDBs and pods were")
	}
	t.Passed("no PDB stands in the way of a drain")
}

func checkEviction(t *check.T, u *check.Upgrade, pod drain.Pod, blocked symptom.Symptom) {
	if len(pod.Budgets) == 0 {
		return
	}
	hold := pod.Hold(u.Timeline, u.Timeline.End)
	budget := ref.Budget(pod.Budgets[0])
	t.Must(blocked).Expect(hold).NotTo(Equal(drain.Overlapping), "pod %s is selected by %d PDBs, so it cannot be evicted", ref.Pod(pod.Pod), len(pod.Budgets))
	t.Must(blocked).Expect(hold).NotTo(Equal(drain.Impossible), "PDB %s can never allow an eviction", budget)
	t.Should(blocked).Expect(hold).NotTo(Equal(drain.Exhausted), "PDB %s allows no eviction now", budget)
}
