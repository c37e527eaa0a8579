package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
)

// backendOwners are the groups that upstream gives each kind of backend.
var backendOwners = map[recording.Role]string{
	"":                      "sig-api-machinery",
	recording.RoleAPI:       "sig-api-machinery",
	recording.RoleRoute:     "sig-network-edge",
	recording.RoleInCluster: "sig-network",
	recording.RoleURL:       "sig-network-edge",
}

// backendsStayAvailable holds for a backend whose outages are within budget in all.
func backendsStayAvailable(u *check.Upgrade) (checks []check.Check) {
	for _, b := range u.Backends {
		checks = append(checks, check.Check{
			Name:   fmt.Sprintf("[%s] disruption/%s connection/%s should be available throughout the test", backendOwners[b.Role], b.Name, b.Connection),
			Labels: []string{"disruption"},
			Body:   func(t *check.T, u *check.Upgrade) { checkAvailability(t, u, b) },
		})
	}
	return checks
}

func checkAvailability(t *check.T, u *check.Upgrade, b availability.Backend) {
	needMonitors(t, u, "availability", "recovery", "components")
	switch {
	case !u.Timeline.Watched():
		t.Skip("the API was not probed")
	case b.Absent != "":
		t.Skip("%s", b.Absent)
	case b.Samples == 0:
		t.Inconclusive("there is no usable sample of %s over %s connections%s", b.Name, b.Connection, because(b.Unusable))
	}
	t.Took(b.Down)
	needWholeHop(t, u)
	outage := symptom.Outage.Of(ref.Backend(b.Name))

	last := cmp.Or(b.StillCutOff, &b)
	lost := finalOutage(u, *last)
	if !t.Must(outage.During(lost)).Expect(lost.Open).To(BeFalse(),
		"%s has been unavailable over %s connections for %s%s, and did not come back", b.Name, b.Connection, words.Duration(lost.Length()), fromNode(last.Node)) {
		return
	}

	ofAPI := b.Role.OfAPI() || (b.Role == recording.RoleInCluster && b.Name == recording.InClusterAPI)
	budget := u.Limits.Backend(b.Name, !ofAPI)
	outages := u.SortOutages(b)
	timing := timeOutages(u, b, outages)
	outage = outage.During(longest(u.Unexplained(outage, outages.Charged)))
	source := "from " + budget.Source
	t.Passed("%s", timing.What)
	if ongoing := last.Ongoing(); ongoing.Open && u.Window.To.Sub(ongoing.To) < u.Config.Budgets.Settle.Duration {
		awaitEnd(t, u, "it still is"+fromNode(last.Node))
	}
	if budget.Fail.Duration == 0 {
		t.Should(outage).Expect(timing.Over(budget.Warn)).To(BeFalse(), "%s; %s fails only an outage that does not end", timing.What, budget.Source)
		return
	}
	if timing.Length > 0 {
		t.Passed("%s, within the limit of %s %s", timing.What, words.Duration(budget.Fail.Duration), source)
	}
	certain := timing
	certain.Length = max(0, timing.Length-timeline.Total(b.Doubtful))
	if timing.Over(budget.Fail) && !certain.Over(budget.Fail) {
		t.Inconclusive("%s; every address failed at once, and nothing shows whether the cluster or the runner's own network was down. --control-url tells them apart", timing.What)
	}
	t.Must(outage).Expect(timing).To(check.KeepLimit(budget.Fail).From(source))
	atMost := timing.Length + timing.Unseen + lessFaults(u, b, outages.Undecided)
	t.Assume(outage).Expect(atMost).To(BeNumerically("<", budget.Fail.Duration),
		"%s; the recording ends before it could show whether the only API server was being replaced", timing.What)
	t.Should(outage).Expect(timing).To(check.KeepWarningLevel(budget.Warn).From("(the limit is " + words.Duration(budget.Fail.Duration) + ", " + source + ")"))
}

// finalOutage is one that is known not to have ended, or else the zero span.
func finalOutage(u *check.Upgrade, b availability.Backend) timeline.Span {
	ongoing := b.Ongoing()
	var lost bool
	switch {
	case u.Plain && b.Name != recording.KubeAPI:
		lost = u.Window.Open && ongoing.Length() >= u.Config.Budgets.Settle.Duration
	case u.Plain:
		lost = u.APILost() || (u.Over() && ongoing.Length() >= u.Config.Budgets.Settle.Duration)
	case u.Finished.IsZero() && b.Name == recording.KubeAPI:
		// With its API away, nothing shows whether the upgrade has stalled.
		lost = u.Window.Open && ongoing.Length() >= u.Limits.PoolRound().Fail.Duration
	default:
		lost = u.Window.Open && u.Outlasts(ongoing)
	}
	if !lost {
		return timeline.Span{}
	}
	return ongoing
}

func timeOutages(u *check.Upgrade, b availability.Backend, outages measure.SortedOutages) check.Timing {
	// Time without samples can hide an outage, but never makes a seen one shorter.
	timing := check.Timing{Length: lessFaults(u, b, outages.Charged), Unseen: unprobed(u, b), AtLeast: true, WhyUnseen: because(b.Unusable)}
	if len(b.Outages) == 0 {
		timing.What = fmt.Sprintf("%s answered all %d samples over %s connections", b.Name, b.Samples, b.Connection)
		if b.Node != "" {
			timing.What = b.Name + " answered every node, outside that node's own update"
		}
		return timing
	}
	timing.What = fmt.Sprintf("%s was unavailable over %s connections for %s in %s", b.Name, b.Connection, words.Duration(b.Down), words.Count(len(b.Outages), "outage"))
	timing.What += fromNode(b.Node)
	timing.What += faultNote(u.Excused(symptom.Outage.Of(ref.Backend(b.Name)), slices.Concat(outages.Charged, outages.Undecided)...))
	timing.What += replacementNote(u, b.Name, outages.Replaced)
	if len(outages.Replaced) > 0 && timing.Length > 0 {
		timing.What += ", which leaves " + words.Duration(timing.Length)
	}
	return timing
}

func fromNode(node string) string {
	if node == "" {
		return ""
	}
	return ", from " + node
}

// lessFaults is the length of some outages, without the part that faults explain.
func lessFaults(u *check.Upgrade, b availability.Backend, outages []timeline.Span) time.Duration {
	return u.LessFaults(symptom.Outage.Of(ref.Backend(b.Name)), outages...)
}

// unprobed leaves out the 403s with which the only API server answers as it starts.
func unprobed(u *check.Upgrade, b availability.Backend) time.Duration {
	unseen := b.Unseen
	if b.Name != recording.KubeAPI {
		return unseen
	}
	for _, span := range u.Replacing(0) {
		unseen -= timeline.Total(timeline.Within(span, b.Unknown))
	}
	return max(unseen, 0)
}

func replacementNote(u *check.Upgrade, backend string, replaced []timeline.Span) string {
	var parts []string
	for _, interruption := range u.Interruptions {
		own := slices.DeleteFunc(slices.Clone(replaced), func(outage timeline.Span) bool {
			found, _ := u.Interruption(backend, outage)
			return !found.From.Equal(interruption.From)
		})
		if length := timeline.Total(own); length > 0 {
			parts = append(parts, fmt.Sprintf("%s while %s", words.Duration(length), interruption.Reason()))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (not charged, since there is one API server: " + words.List(parts) + ")"
}

func longest(spans []timeline.Span) timeline.Span {
	if len(spans) == 0 {
		return timeline.Span{}
	}
	return slices.MaxFunc(spans, func(a, b timeline.Span) int { return cmp.Compare(a.Length(), b.Length()) })
}
