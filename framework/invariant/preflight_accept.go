package invariant

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

// wouldAccept holds when no upgrade is under way and no precondition would refuse one.
var wouldAccept = check.Check{
	Name:   "[preflight] ClusterVersion would accept an upgrade",
	Labels: []string{"preflight", "acknowledgement"},
	Body:   checkPreconditions,
}

func checkPreconditions(t *check.T, u *check.Upgrade) {
	t.Needs(kinds.ClusterVersion)
	cv := u.Timeline.Version().At(u.Timeline.End)
	if cv == nil || len(cv.Status.History) == 0 {
		t.Inconclusive("ClusterVersion has no history")
	}
	refused := symptom.RequestRefused.Of(ref.Version()).During(now(u))
	current := cv.Status.History[0]
	t.Must(refused).Expect(current.State).To(Equal(configv1.CompletedUpdate), "the cluster is still moving to %s", cmp.Or(current.Version, current.Image))

	if failure, failing := release.FailingAt(u.Timeline, u.Timeline.End); failing && release.AboutManifest(failure.Condition) {
		fails := symptom.ReleaseFails.Of(ref.Version()).During(failure.Span)
		t.Must(fails).Expect(failsForGood(u, failure)).To(BeFalse(), "ClusterVersion is Failing: %s", words.Excerpt(failure.Condition.Message))
	}
	if why := release.Refusal(cv, u.Plan.Targets...); !t.Must(refused).Expect(why).To(BeEmpty(), "%s", why) {
		return
	}

	from, _ := semver.Parse(cv.Status.Desired.Version)
	patch := release.SameMinor(cv.Status.Desired.Version, u.Plan.Last())
	overridden := slices.ContainsFunc(cv.Spec.Overrides, func(o configv1.ComponentOverride) bool { return o.Unmanaged })
	// From 4.22 overrides no longer block a patch update.
	if patch && (from.Major > 4 || from.Minor >= 22) {
		t.Should(refused).Expect(overridden).To(BeFalse(), "spec.overrides keeps parts of the cluster from being upgraded")
	} else {
		t.Must(refused).Expect(overridden).To(BeFalse(), "spec.overrides blocks upgrades")
	}

	reason, blocked := notUpgradeable(u, cv)
	t.Passed("no precondition stands in the way")
	switch {
	case patch && blocked:
		t.Passed("Upgradeable=False does not apply to a patch update")
	case u.Plan.Last() == "":
		t.Must(refused).Expect(blocked).To(BeFalse(), "Upgradeable=False (%s) blocks minor upgrades; a patch update, named with --to, is not blocked", reason)
	default:
		t.Must(refused).Expect(blocked).To(BeFalse(), "Upgradeable=False (%s) blocks the upgrade to %s", reason, u.Plan.Last())
	}
}

func notUpgradeable(u *check.Upgrade, cv *configv1.ClusterVersion) (reason string, blocked bool) {
	upgradeable := timeline.Condition(cv.Status.Conditions, configv1.OperatorUpgradeable)
	if upgradeable.Status == configv1.ConditionFalse && !willLift(u, cv, upgradeable) {
		return upgradeable.Reason, true
	}
	// ClusterVersion takes minutes to repeat what an operator says.
	for _, co := range timeline.At(u.Timeline.End, u.Timeline.Operators.In("")) {
		if own := timeline.Condition(co.Status.Conditions, configv1.OperatorUpgradeable); own.Status == configv1.ConditionFalse {
			return own.Reason, true
		}
	}
	return "", false
}

// willLift is true of an admin gate that the run will acknowledge, and of UpdateInProgress, which outlives its upgrade by a few minutes.
func willLift(u *check.Upgrade, cv *configv1.ClusterVersion, c configv1.ClusterOperatorStatusCondition) bool {
	if c.Reason != "MultipleReasons" {
		return c.Reason == "UpdateInProgress" || (u.Plan.AcksGates && c.Reason == "AdminAckRequired")
	}
	// Each of the reasons then has a condition of its own.
	parts := 0
	for _, part := range cv.Status.Conditions {
		isPart := part.Type != configv1.OperatorUpgradeable && strings.HasPrefix(string(part.Type), string(configv1.OperatorUpgradeable))
		if !isPart || part.Status != configv1.ConditionFalse {
			continue
		}
		if part.Reason == "MultipleReasons" || !willLift(u, cv, part) {
			return false
		}
		parts++
	}
	return parts > 0
}
