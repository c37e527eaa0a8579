package invariant

import (
	"cmp"
	"fmt"
	"slices"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var drainsEnd = check.Check{
	Name:   "[sig-mco] Node drains are not blocked",
	Labels: []string{"drain"},
	Body:   checkDrains,
}

func checkDrains(t *check.T, u *check.Upgrade) {
	needUpgrade(t, u, kinds.Node)
	if u.Timeline.SingleNode {
		t.Skip("a single node is not drained")
	}
	anyManaged := slices.ContainsFunc(u.Nodes, func(n drain.Node) bool { return n.Managed })
	if !u.Timeline.Watched() && !u.Plain && !anyManaged {
		t.Skip("no node is updated by a machine-config operator")
	}
	needWholeHop(t, u)

	slowest := symptom.DrainSlow.Of(ref.Node(""))
	drains := 0
	for _, node := range u.Nodes {
		for _, span := range node.Drains {
			slow := symptom.DrainSlow.Of(ref.Node(node.Name)).During(span)
			t.Part(func(t *check.T) { checkDrain(t, u, slow) })
			drains++
			if slow.Length() > slowest.Length() {
				slowest = slow
			}
		}
		if unseen := measure.UnseenChanges(u, kinds.Node, u.Timeline.Nodes.Series("", node.Name), wasUpdated); unseen > 0 {
			missed := check.Timing{What: "no drain of " + node.Name + " was seen to be slow", Unseen: unseen}
			t.Assume().Expect(missed).To(check.KeepLimit(u.Config.Budgets.Drain.Fail))
		}
	}
	t.Took(slowest.Length())
	sumUpDrains(t, u, drains, slowest)
}

func wasUpdated(before, after *corev1.Node) bool {
	newConfig := drain.Annotation(before, "currentConfig") != drain.Annotation(after, "currentConfig")
	return newConfig || before.Status.NodeInfo.KubeletVersion != after.Status.NodeInfo.KubeletVersion
}

func checkDrain(t *check.T, u *check.Upgrade, slow symptom.Symptom) {
	budget := u.Config.Budgets.Drain
	node := slow.Subject.Name
	what := fmt.Sprintf("the drain of %s took %s", node, words.Duration(slow.Length()))
	var remaining []drain.Pod
	if slow.Open {
		remaining = drain.Remaining(u.Timeline, node, slow.To)
		what = fmt.Sprintf("%s is still draining after %s%s", node, words.Duration(slow.Length()), podsLeft(remaining))
	}
	timing := timeWait(t, u, slow, kinds.Node, what)

	t.Must(slow).Expect(timing).To(check.KeepLimit(budget.Fail))
	t.Should(slow).Expect(timing).To(check.KeepWarningLevel(budget.Warn))
	if !slow.Open {
		return
	}
	t.Must(slow).Expect(u.Stalled).To(BeFalse(), "%s, and the upgrade has stalled", what)
	// A snapshot has no later look, so it tells at once of what cannot heal alone.
	if u.Estimated {
		heldForGood := slices.ContainsFunc(remaining, func(pod drain.Pod) bool { return pod.Hold(u.Timeline, slow.To) >= drain.Impossible })
		t.Should(slow).Expect(heldForGood).To(BeFalse(), "%s, and a PDB will never let it end", what)
	}
	if u.Estimated && u.Plain {
		tooLong := cmp.Or(budget.Warn, budget.Fail).Duration
		blocked := slices.ContainsFunc(remaining, func(pod drain.Pod) bool { return pod.Blocked(u.Timeline, tooLong) })
		t.Must(slow).Expect(blocked).To(BeFalse(), "%s, and is blocked", what)
	}
	if u.Finished.IsZero() && !u.CommandFailed() {
		stillUnderWay(t, u)
	}
}

func podsLeft(remaining []drain.Pod) string {
	if len(remaining) == 0 {
		return ""
	}
	var names []string
	for _, pod := range remaining {
		names = append(names, ref.Pod(pod.Pod).String())
	}
	return " (" + words.List(names) + " left)"
}

func sumUpDrains(t *check.T, u *check.Upgrade, drains int, slowest symptom.Symptom) {
	endedEarly := !u.None && u.Finished.IsZero() && u.CutShort() == ""
	switch {
	case u.Estimated && drains > 0:
		t.Skip("%s under way, and not known to be late", words.Count(drains, "drain"))
	case u.Estimated:
		t.Passed("no node is draining now")
	case drains == 0 && endedEarly:
		t.Skip("the upgrade ended before any node was drained")
	case drains == 0:
		t.Passed("no node was drained")
	default:
		t.Passed("%s, the longest %s%s", words.Count(drains, "drain"), words.Duration(slowest.Length()), faultNote(u.Delay(slowest)))
	}
}
