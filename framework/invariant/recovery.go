package invariant

import (
	"fmt"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/recovery"
)

// recoversFromFaults holds for a fault that is shown to have landed, when all that
// it hit is healthy again within the budget, counted from the end of its allowance.
func recoversFromFaults(u *check.Upgrade) (checks []check.Check) {
	for _, f := range u.Faults {
		checks = append(checks, check.Check{
			Name:   "[sig-cluster-lifecycle] Cluster recovers from fault/" + f.Kind,
			Labels: []string{"fault"},
			Body:   func(t *check.T, u *check.Upgrade) { checkRecovery(t, u, f) },
		})
	}
	return checks
}

func checkRecovery(t *check.T, u *check.Upgrade, f fault.Measured) {
	if why := f.Unproven(); why != "" {
		t.Inconclusive("%s", why)
	}
	if f.Reverses() {
		result := t.Part(func(t *check.T) { checkCompletion(t, u) })
		t.Took(result.Took)
		t.Reword(func(string) string { return f.Spec + " landed, and " + result.Message })
		if result.Outcome == check.Skip {
			t.Skip("%s", result.Message)
		}
		return
	}
	var slowest recovery.Impact
	for _, impact := range f.Impacts {
		t.Part(func(t *check.T) { checkImpact(t, u, f, impact) })
		if impact.Recovery.Length() >= slowest.Recovery.Length() {
			slowest = impact
		}
	}
	t.Took(slowest.Recovery.Length())
	t.Passed("%s landed (%s), and the cluster recovered in %s; its allowance is %s",
		f.Spec, f.Proof, words.Duration(slowest.Recovery.Length()), words.Duration(slowest.Allowance))
}

func checkImpact(t *check.T, u *check.Upgrade, f fault.Measured, impact recovery.Impact) {
	awaited := impact.Awaited.During(impact.Recovery)
	part, timedBy := describePart(awaited)
	how := fmt.Sprintf("took %s to recover", words.Duration(awaited.Length()))
	if awaited.Open {
		how = "had not recovered " + words.Duration(awaited.Length())
		t.Undecided("; " + whyNoEnd(u))
	}
	timing := check.Timing{
		What:   fmt.Sprintf("%s %s after %s, whose allowance is %s", part, how, f.Spec, words.Duration(impact.Allowance)),
		Length: awaited.Length(),
		Unseen: u.UnseenEdges(timedBy, awaited.Span),
	}
	t.Passed("%s", timing.What)
	t.Must(awaited).Expect(timing).To(check.KeepLimit(config.Duration{Duration: impact.Allowance + u.Config.Budgets.Recovery.Duration}))
}

// describePart names what has to recover, and the kind of object that shows when it has. That is nil for what the probes show.
func describePart(awaited symptom.Symptom) (name string, timedBy *kinds.Kind) {
	subject := awaited.Subject
	switch awaited.Kind {
	case symptom.NoLeader:
		return "the cluster-version operator", kinds.Lease
	case symptom.NodeUnready:
		return "node " + subject.Name, kinds.Node
	case symptom.DrainSlow:
		return "the drain of " + subject.Name, kinds.Node
	case symptom.NoReplacement:
		return subject.Namespace + "/" + subject.WorkloadKey(), kinds.Pod
	}
	return subject.String(), nil
}
