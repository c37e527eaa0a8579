package invariant

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var completes = check.Check{
	Name:   "[sig-cluster-lifecycle] Cluster completes upgrade",
	Labels: []string{"completion"},
	Body:   checkCompletion,
}

func checkCompletion(t *check.T, u *check.Upgrade) {
	t.Needs(kinds.ClusterVersion)
	needMonitors(t, u, "progress")
	switch {
	case u.None && u.Timeline.Watched():
		t.Inconclusive("no upgrade began while the cluster was recorded")
	case u.None:
		t.Skip("no upgrade was requested")
	case u.Accepted.IsZero():
		checkUnaccepted(t, u)
		t.Reword(func(string) string {
			return fmt.Sprintf("the upgrade to %s %s, since its request was not accepted", u.To, wording(u, "never started", "has not started"))
		})
		return
	}
	applied := measure.Unfinished(u.Applied())
	t.Took(applied.Length())

	stall := fmt.Sprintf("the upgrade to %s stalled: nothing has progressed for %s", u.To, words.Duration(u.Quiet.Length()))
	if !u.Completed.IsZero() {
		stall += ", although ClusterVersion says Completed"
	}
	if !t.Must(measure.Unfinished(u.Quiet)).Expect(u.Stalled).To(BeFalse(), "%s", stall) {
		return
	}
	if !u.Completed.IsZero() {
		t.Passed("the upgrade to %s completed in %s", u.To, words.Duration(applied.Length()))
		return
	}
	timing := timeWait(t, u, applied, kinds.ClusterVersion, fmt.Sprintf("the upgrade to %s had not completed after %s", u.To, words.Duration(applied.Length())))
	t.Must(applied).Expect(timing).To(check.KeepLimit(u.Config.Budgets.Completion.Fail))
	stillUnderWay(t, u)
}
