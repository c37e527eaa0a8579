package invariant

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var completesInTime = check.Check{
	Name:   "[sig-cluster-lifecycle] cluster upgrade should complete in a reasonable time",
	Labels: []string{"completion", "duration"},
	Body:   checkDuration,
}

func checkDuration(t *check.T, u *check.Upgrade) {
	needUpgrade(t, u, kinds.ClusterVersion)
	budget := u.Config.Budgets.Completion
	slow := symptom.UpgradeSlow.Of(ref.Version()).During(u.Applied())
	completed := !u.Completed.IsZero()
	verb := "had run for"
	if completed {
		verb = "took"
	}
	timing := timeWait(t, u, slow, kinds.ClusterVersion, fmt.Sprintf("the upgrade to %s %s %s", u.To, verb, words.Duration(slow.Length())))

	late := timing.Over(budget.Fail) || (budget.Warn.Duration > 0 && timing.Over(budget.Warn))
	switch {
	case completed && u.Estimated && late:
		t.Took(0)
		t.Skip("%s, but that is over, and a snapshot does not show where the time went", timing.What)
	case !completed && u.Stalled && !timing.Over(budget.Fail):
		t.Took(0)
		t.Skip("the upgrade stalled, so it has no duration")
	case !completed:
		stillUnderWay(t, u)
	}
	t.Must(slow).Expect(timing).To(check.KeepLimit(budget.Fail))
	t.Should(slow).Expect(timing).To(check.KeepWarningLevel(budget.Warn))
}
