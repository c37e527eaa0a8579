package invariant

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// operatorsSettle holds when, soon after the upgrade and its pools have finished,
// every operator is Available and neither Degraded nor Progressing.
var operatorsSettle = check.Check{
	Name:   "[sig-cluster-lifecycle] ClusterOperators are available and not degraded after upgrade",
	Labels: []string{"operator", "settle"},
	Body:   checkSettling,
}

func checkSettling(t *check.T, u *check.Upgrade) {
	needUpgrade(t, u, kinds.ClusterOperator)
	needMonitors(t, u, "settling", kinds.MachineConfigPool.Kind)
	switch {
	case len(u.Operators) == 0:
		t.Inconclusive("the cluster has a ClusterVersion but no ClusterOperators")
	case u.Finished.IsZero() && u.CutShort() == "":
		t.Skip("the upgrade %s", wording(u, "did not finish", "has not finished"))
	case u.Finished.IsZero():
		t.Passed("the upgrade had not finished")
		stillUnderWay(t, u)
		return
	}
	limit := u.Config.Budgets.Settle
	excused := u.Settling.Length() - u.ChargedSettling()
	deadline := timeline.Earliest(u.Settling.From.Add(limit.Duration+excused), u.Settling.Last())
	var names []string
	var late []symptom.Symptom
	for _, co := range timeline.At(deadline, u.Timeline.Operators.In("")) {
		if operators.Unsettled(co) {
			names = append(names, co.Name)
			late = append(late, symptom.OperatorUnsettled.Of(ref.Operator(co.Name)).During(u.Settling))
		}
	}
	what := wording(u, "every operator settled within "+words.Duration(u.Settling.Length()), "no operator has been unsettled ever since the upgrade")
	if u.Settling.Open || u.ChargedSettling() >= limit.Duration {
		what = fmt.Sprintf("%s had not settled %s after the upgrade", words.List(names), words.Duration(deadline.Sub(u.Settling.From)))
	}
	timing := timeWait(t, u, measure.Unfinished(u.Settling), kinds.ClusterOperator, what)
	inTime := t.Must(late...).Expect(timing).To(check.KeepLimit(limit))
	if inTime && u.Settling.Open {
		stillUnderWay(t, u)
	}
}
