package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// nodesAreUsable holds when every node is ready and uncordoned. A cordon only warns where no pool is to update the node.
var nodesAreUsable = check.Check{
	Name:   "[preflight] Nodes are ready and not cordoned",
	Labels: []string{"preflight", "node"},
	Body:   checkNodesBefore,
}

func checkNodesBefore(t *check.T, u *check.Upgrade) {
	t.Needs(kinds.Node)
	recorded := u.Timeline
	poolOf := drain.PoolFinder(recorded, recorded.End)
	all := timeline.At(recorded.End, recorded.Nodes.In(""))
	for _, node := range all {
		t.Part(func(t *check.T) {
			downFor := recorded.End.Sub(timeline.NodeReadiness(node).LastTransitionTime.Time)
			overdue := timeline.NodeUnready(node) && downFor >= u.Limits.PoolRound().Fail.Duration
			if drain.Managed(node) && drain.Updating(node) && !overdue {
				t.Warn(node.Name + " is being updated")
				return
			}
			unready := symptom.NodeUnready.Of(ref.Node(node.Name)).During(now(u))
			if !t.Must(unready).Expect(timeline.NodeUnready(node)).To(BeFalse(), "%s is not ready", node.Name) {
				return
			}
			if pool := poolOf(node); pool != nil && !pool.Spec.Paused {
				noRoom := symptom.PoolStarved.Of(ref.Pool(pool.Name)).During(now(u))
				t.Must(noRoom).Expect(drain.Sidelined(node)).To(BeFalse(), "%s is cordoned or under pressure, so pool %s would never finish", node.Name, pool.Name)
				return
			}
			t.Should().Expect(drain.Sidelined(node)).To(BeFalse(), "%s is cordoned or under pressure", node.Name)
		})
	}
	t.Passed("none of %s is cordoned or unready", words.Count(len(all), "node"))
}
