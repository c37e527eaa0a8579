package invariant

import (
	"fmt"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// nodesAreLeftUsable holds when, in the end, every node is ready, and none is cordoned that was not before.
var nodesAreLeftUsable = check.Check{
	Name:    "[sig-node] Nodes are ready and schedulable after upgrade",
	Labels:  []string{"node", "settle"},
	Applies: isPlain,
	Body:    checkNodesLeft,
}

func checkNodesLeft(t *check.T, u *check.Upgrade) {
	if !u.Timeline.Has(kinds.Node) {
		t.Inconclusive("nodes were not collected; get them with: %s", collectKubernetes)
	}
	needLeftState(t, u, kinds.Node)
	var cordonedBefore []string
	for _, trouble := range u.Current() {
		if trouble.Kind == components.Cordoned && trouble.Older {
			cordonedBefore = append(cordonedBefore, trouble.Name)
		}
	}
	healthy := fmt.Sprintf("none of %s is unready or cordoned", words.Count(len(timeline.At(u.Timeline.End, u.Timeline.Nodes.In(""))), "node"))
	if len(cordonedBefore) > 0 {
		healthy += ", but for the cordon of " + words.List(cordonedBefore) + ", which is older than the upgrade"
	}
	t.Passed("%s", healthy)
	judgeTroubles(t, u, troubleJudges{components.Unready: checkUnreadyNode, components.Silent: checkSilentKubelet, components.Cordoned: checkCordon})
}

// kubeletStart is how long a kubelet that has just started may say that it is not ready.
const kubeletStart = time.Minute

func checkUnreadyNode(t *check.T, u *check.Upgrade, trouble components.Trouble) {
	down := symptom.NodeLeftDown.Of(ref.Node(trouble.Name)).During(trouble.Ongoing())
	series := u.Timeline.Nodes.Series("", trouble.Name)
	node := series.At(down.To)
	what := fmt.Sprintf("%s has not been ready for %s", trouble.Name, words.Duration(down.Length()))
	if trouble.Older {
		what = trouble.Name + " is not ready, as it was not before the upgrade"
	}
	joining := !trouble.Older && down.From.Equal(series.Changes[0].Time)
	if joining && (!u.Overdue(trouble) || down.Length() < u.Config.Budgets.Settle.Duration) {
		t.Skip("%s is joining the cluster", trouble.Name)
	}
	starting := timeline.NodeReadiness(node).Status == corev1.ConditionFalse && down.Length() < kubeletStart
	// With no command to say when an upgrade is over, only a cordon says that a node is meant to be down.
	meantToBeDown := node.Spec.Unschedulable || starting
	unplanned := !u.Commanded && u.Timeline.Ended != "" && !meantToBeDown
	hadItsTime := u.Overdue(trouble) || u.Concluded() || unplanned
	if t.Must(down).Expect(hadItsTime).To(BeFalse(), "%s", what) {
		mayYetPass(t, u, what)
	}
}

func checkSilentKubelet(t *check.T, u *check.Upgrade, trouble components.Trouble) {
	down := symptom.NodeLeftDown.Of(ref.Node(trouble.Name)).During(trouble.Ongoing())
	what := fmt.Sprintf("the kubelet of %s has not renewed its Lease for %s, although the node reads Ready", trouble.Name, words.Duration(down.Length()))
	expired := u.Concluded() && down.Length() >= components.LeaseDuration(u.Timeline, trouble.Name)
	if t.Must(down).Expect(expired).To(BeFalse(), "%s", what) {
		t.Inconclusive("%s", what)
	}
}

func checkCordon(t *check.T, u *check.Upgrade, trouble components.Trouble) {
	if trouble.Older {
		return
	}
	if u.Commanded && !t.Must(commandFails(u)).Expect(u.CommandFailed()).To(BeFalse(), "%s is still cordoned, since the upgrade command failed", trouble.Name) {
		return
	}
	switch {
	case u.Concluded():
	case u.Commanded:
		mayYetPass(t, u, trouble.Name+" was cordoned")
	case components.Mixed(u.Timeline):
		t.Skip("%s is cordoned, and the upgrade goes on", trouble.Name)
	}
	cordon := symptom.NodeLeftCordoned.Of(ref.Node(trouble.Name)).During(trouble.Ongoing())
	leftByUpgrade := u.Concluded() || (u.Overdue(trouble) && upgradedAround(u, cordon.From))
	if t.Must(cordon).Expect(leftByUpgrade).To(BeFalse(), "%s has been cordoned for %s, and was not before the upgrade", trouble.Name, words.Duration(cordon.Length())) {
		t.Warn(trouble.Name + " is cordoned, and nothing shows whether an upgrade left it so")
	}
}

// sameWindow is how long after the control plane's upgrade a cordon is taken for a part of that upgrade.
const sameWindow = 6 * time.Hour

// upgradedAround says whether a cluster that is all on one version is known to have been upgraded at about a time.
func upgradedAround(u *check.Upgrade, at time.Time) bool {
	recorded := u.Timeline
	if !recorded.Snapshot() {
		return components.KubernetesChanged(u.Components)
	}
	began := components.Began(recorded)
	// Static pods that are as old as their cluster were installed, and not upgraded.
	var installed time.Time
	for _, node := range timeline.At(recorded.End, recorded.Nodes.In("")) {
		installed = timeline.Earliest(installed, node.CreationTimestamp.Time)
	}
	return began.Sub(installed) > kubeletStart && !components.Predates(recorded, at) && at.Sub(began) < sameWindow
}
