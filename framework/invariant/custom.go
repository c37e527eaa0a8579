package invariant

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/outcomes"
)

// customLabel is that of every check from the config.
const customLabel = "custom"

// customChecks are the config's own. Each is judged from its recorded outcomes alone.
func customChecks(u *check.Upgrade) (checks []check.Check) {
	for _, own := range u.Config.Checks {
		if isDue(own.When, u) {
			checks = append(checks, check.Check{
				Name: "[custom] " + own.Name, Labels: []string{customLabel},
				Body: func(t *check.T, u *check.Upgrade) { checkCustom(t, u, own) },
			})
		}
	}
	return checks
}

// isDue gives those from before and after the upgrade to its first and its last hop.
func isDue(when config.When, u *check.Upgrade) bool {
	switch {
	case u.Plan != nil:
		return when == config.Before
	case when == config.Before:
		return u.Index == 0
	case when == config.After:
		return u.Window.Open
	}
	return true
}

func checkCustom(t *check.T, u *check.Upgrade, own config.Check) {
	m := u.Custom(own)
	switch {
	case u.Plan != nil && u.Timeline.Watched():
		t.Skip("it was evaluated at the start of the recording, and not at its end")
	case m.Recorded:
	case !u.Timeline.Watched():
		t.Skip("it is evaluated only by run, watch and preflight, on a live cluster")
	case own.When == config.After && u.Finished.IsZero():
		t.Skip("the upgrade did not finish")
	default:
		t.Inconclusive("the recording has no outcome of this check as it is written now")
	}
	for _, unseen := range m.Unseen {
		t.Assume().Expect(unseen).To(BeZero(), "it could not be evaluated%s", because(unseen.Outcome.Why))
	}
	t.Passed("it holds")
	if own.When == config.Always {
		t.Passed("it held throughout")
		needWholeHop(t, u)
		if u.Timeline.Resumed {
			t.Undecided(", but it was not evaluated while the runner was not running")
		}
	}
	if len(m.Failed) > 0 {
		checkLapses(t, m)
	}
}

func checkLapses(t *check.T, m outcomes.Measurement) {
	lapse := m.Longest()
	fails := symptom.CustomCheckFails.Of(ref.Object{Kind: "Check", Name: m.Name}).During(lapse.Span)
	why := words.Excerpt(lapse.Outcome.Why)
	if m.When != config.Always && m.StillFails() {
		t.Took(0)
		t.Must(fails).Expect(m.StillFails()).To(BeFalse(), "%s", why)
		return
	}
	what := fmt.Sprintf("it did not hold for %s in all: %s", words.Duration(m.Total()), why)
	tolerated := m.Tolerate.Duration > 0 && (m.When != config.Always || m.Total() <= m.Tolerate.Duration)
	t.Took(m.Total())
	t.Must(fails).Expect(tolerated).To(BeTrue(), "%s", what)
	t.Should(fails).Expect(m.Failed).To(BeEmpty(), "%s; that is within the %s that it tolerates", what, words.Duration(m.Tolerate.Duration))
	if m.StillFails() {
		t.Await(", but it does not hold yet")
	}
}
