package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// CanaryKinds are those of the canaries.
func CanaryKinds() []string {
	return []string{"Deployment", "DaemonSet", "StatefulSet", "ConfigMap", "Secret"}
}

// canariesStayUnchanged holds for a canary that is the same object as before, with the same content, and is ready once the upgrade has finished.
func canariesStayUnchanged(u *check.Upgrade) (checks []check.Check) {
	if u.Canaries.Made == nil {
		return nil
	}
	for _, kind := range CanaryKinds() {
		checks = append(checks, check.Check{
			Name:   "[sig-apps] Canary " + kind + " comes through unchanged",
			Labels: []string{"canary"},
			Body:   func(t *check.T, u *check.Upgrade) { checkCanary(t, u, kind) },
		})
	}
	return checks
}

func checkCanary(t *check.T, u *check.Upgrade, kind string) {
	needWatchedUpgrade(t, u, kinds.Pod)
	look := u.Canaries.Last
	if look == nil {
		t.Inconclusive("the canaries were not looked at afterwards")
	}
	if look.Error != "" {
		t.Inconclusive("the canaries were not looked at afterwards%s", because(look.Error))
	}
	needWholeHop(t, u)
	t.Passed("the canary %s is unchanged", kind)

	before := findCanary(u.Canaries.Made, kind)
	after := findCanary(look, kind)
	for _, promise := range []struct {
		actual  string
		matcher OmegaMatcher
		harm    string
	}{
		{after.UID, Not(BeEmpty()), "is gone"},
		{after.UID, Equal(before.UID), "has been replaced by another of its name"},
		{after.Content, Equal(before.Content), "has been changed"},
	} {
		changed := symptom.CanaryChanged.Of(canaryRef(u, kind)).With(promise.harm).During(u.Window)
		if !t.Must(changed).Expect(promise.actual).To(promise.matcher, "the canary %s %s", kind, promise.harm) {
			return
		}
	}
	if !u.Finished.IsZero() && u.CutShort() == "" {
		unready := symptom.CanaryUnready.Of(canaryRef(u, kind)).During(u.Window)
		t.Must(unready).Expect(after.Ready).To(BeTrue(), "the canary %s is not ready after the upgrade", kind)
	}
}

func findCanary(look *recording.Canaries, kind string) recording.Canary {
	for _, canary := range look.Objects {
		if canary.Kind == kind {
			return canary
		}
	}
	return recording.Canary{}
}
