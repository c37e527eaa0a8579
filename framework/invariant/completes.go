package invariant

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/release"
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
	if t.Part(func(t *check.T) { checkReleaseApplies(t, u) }).Outcome == check.Fail {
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

// checkReleaseApplies reads ClusterVersion's Failing, which is the only sign of a manifest that cannot be applied.
func checkReleaseApplies(t *check.T, u *check.Upgrade) {
	failure, failing := release.FailingAt(u.Timeline, u.Window.To)
	completed := !u.Completed.IsZero()
	concernsRelease := release.AboutManifest(failure.Condition) || (completed && release.AboutWorkload(failure.Condition))
	if !failing || !concernsRelease || !u.Window.Open {
		return
	}
	fails := symptom.ReleaseFails.Of(ref.Version()).During(failure.Span)
	what := fmt.Sprintf("ClusterVersion has been Failing for %s: %s", words.Duration(failure.Length()), words.Excerpt(failure.Condition.Message))
	t.Passed("%s", what)
	// A snapshot shows only the latest retry, and has no later look.
	if u.Estimated {
		t.Must(fails).Expect(failsForGood(u, failure)).To(BeFalse(), "%s", what)
		t.Should(fails).Expect(release.Rejected(failure.Condition) || failure.Length() >= release.Flash).To(BeFalse(), "%s", what)
		return
	}
	t.Must(fails).Expect(u.Outlasts(failure.Span)).To(BeFalse(), "%s", what)
	awaitEnd(t, u, "it still is")
}

// failsForGood is for one look at a cluster.
func failsForGood(u *check.Upgrade, failure release.Failure) bool {
	if release.Rejected(failure.Condition) {
		idle := u.Completed.IsZero() && u.Quiet.Length() >= u.Config.Patience.Duration
		return idle || failure.Length() >= release.Flash
	}
	return failure.Length() >= u.Config.Budgets.Settle.Duration
}
