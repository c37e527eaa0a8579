package invariant

import (
	"fmt"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// nodesStayReady holds when each node goes unready at most once, only while it is being updated, and comes back.
var nodesStayReady = check.Check{
	Name:   "[sig-node] Nodes go unready at most once and only while being updated",
	Labels: []string{"node"},
	Body:   checkReadiness,
}

func checkReadiness(t *check.T, u *check.Upgrade) {
	needUpgrade(t, u, kinds.Node)
	if u.Estimated && u.Plain {
		t.Skip("only a recording shows when nodes went unready")
	}
	needWholeHop(t, u)
	reboots := 0
	for _, node := range u.Nodes {
		checkNodeReadiness(t, u, node)
		reboots += len(node.Reboots)
	}
	t.Passed(wording(u,
		"%d of %s went unready, each once and while being updated",
		"%d of %s went unready while being updated and are so now; no other has since the upgrade began",
	), reboots, words.Count(len(u.Nodes), "node"))
}

func checkNodeReadiness(t *check.T, u *check.Upgrade, node drain.Node) {
	series := u.Timeline.Nodes.Series("", node.Name)
	unready := symptom.NodeUnready.Of(ref.Node(node.Name))
	what := func(span timeline.Span) string {
		return fmt.Sprintf("%s was unready for %s from %s", node.Name, words.Duration(span.Length()), words.Clock(span.From))
	}
	for _, span := range u.Unexplained(unready, node.Lapses) {
		t.Must(unready.During(span)).Expect(node.Reboots).To(ContainElement(span), "%s, while it was not being updated", what(span))
	}

	var configs []string
	for _, span := range u.Unexplained(unready, node.Reboots) {
		config := drain.Annotation(series.At(span.From), "desiredConfig")
		t.Must(unready.During(span)).Expect(configs).NotTo(ContainElement(config), "%s, after it had already gone unready once", what(span))
		// An operator's own MachineConfig can render a second config. A superseded hop is sure to have one.
		if !u.Supersedes {
			t.Should(unready.During(span)).Expect(configs).To(BeEmpty(), "%s, for a second config in one upgrade", what(span))
		}
		configs = append(configs, config)
		overdue := !u.Plain && span.Length() >= u.Limits.PoolRound().Fail.Duration
		if u.Stalled || u.CommandSucceeded() || overdue {
			t.Must(unready.During(span)).Expect(span.Open).To(BeFalse(), "%s, and did not come back from its update", what(span))
		}
	}

	unseen := measure.UnseenChanges(u, kinds.Node, series, func(before, after *corev1.Node) bool { return missedEpisode(u, before, after) })
	if unseen > 0 {
		t.Assume().Expect(unseen).To(BeNumerically("<", time.Second), "%s may have been unready during %s that went unseen", node.Name, words.Duration(unseen))
	}
}

// missedEpisode is true of the same status with a new transition time.
func missedEpisode(u *check.Upgrade, before, after *corev1.Node) bool {
	// A single node takes the API down with it.
	if u.Timeline.SingleNode && drain.Updating(before) && before.Status.NodeInfo.BootID != after.Status.NodeInfo.BootID {
		return false
	}
	was := timeline.NodeReadiness(before)
	is := timeline.NodeReadiness(after)
	return was.Status == is.Status && !was.LastTransitionTime.Equal(&is.LastTransitionTime)
}
