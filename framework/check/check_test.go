package check_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

func run(body func(*check.T)) check.Result {
	c := check.Check{Name: "a promise", Body: func(t *check.T, _ *check.Upgrade) { body(t) }}
	return c.Run(&check.Upgrade{})
}

var slowDrain = symptom.DrainSlow.Of(ref.Node("w1"))

func TestTheAssertionsDecide(t *testing.T) {
	cannotTell := WithTransform(func(int) (int, error) { return 0, errors.New("no evidence") }, BeZero())
	for name, c := range map[string]struct {
		body    func(*check.T)
		outcome check.Outcome
		message string
	}{
		"one that holds":    {func(t *check.T) { t.Must().Expect(1).To(Equal(1)); t.Passed("fine") }, check.Pass, "fine"},
		"the same, flipped": {func(t *check.T) { t.Must().Expect(1).NotTo(Equal(1)); t.Passed("fine") }, check.Fail, "not to equal"},
		"a Should":          {func(t *check.T) { t.Should().Expect(1).To(BeZero(), "late") }, check.Warn, "late"},
		"an Assume":         {func(t *check.T) { t.Assume().Expect(1).To(BeZero(), "unseen") }, check.Inconclusive, "unseen"},
		"a matcher's error": {func(t *check.T) { t.Must().Expect(1).NotTo(cannotTell) }, check.Inconclusive, "no evidence"},
		"a panic":           {func(*check.T) { panic("oops") }, check.Inconclusive, "oops"},
		"a skip":            {func(t *check.T) { t.Skip("not here"); t.Must().Expect(1).To(BeZero()) }, check.Skip, "not here"},
		"a skip after a failure": {func(t *check.T) {
			t.Must().Expect(1).To(BeZero(), "broken")
			t.Skip("not here")
		}, check.Fail, "broken"},
		"the body goes on, and the worst comes first": {func(t *check.T) {
			t.Should().Expect(1).To(BeZero(), "late")
			t.Must().Expect(1).To(BeZero(), "broken")
		}, check.Fail, "broken\nlate"},
		"a skip in one part spares the next": {func(t *check.T) {
			t.Part(func(t *check.T) { t.Skip("not here") })
			t.Part(func(t *check.T) { t.Must().Expect(1).To(BeZero(), "broken") })
		}, check.Fail, "broken"},
		"evidence that ends early undoes a pass": {func(t *check.T) { t.Undecided("cut short") }, check.Inconclusive, "cut short"},
		"and leaves a failure": {func(t *check.T) {
			t.Undecided("cut short")
			t.Must().Expect(1).To(BeZero(), "broken")
		}, check.Fail, "broken"},
	} {
		if got := run(c.body); got.Outcome != c.outcome || !strings.Contains(got.Message, c.message) {
			t.Errorf("%s: got %s with %q, want %s with %q", name, got.Outcome, got.Message, c.outcome, c.message)
		}
	}
}

func TestOneSymptomIsReportedOnce(t *testing.T) {
	got := run(func(t *check.T) {
		t.Must(slowDrain).Expect(1).To(BeZero(), "over the limit")
		t.Should(slowDrain).Expect(1).To(BeZero(), "over the warning level")
	})
	if got.Message != "over the limit" || !slices.Equal(got.Symptoms, []symptom.Symptom{slowDrain}) {
		t.Errorf("%+v", got)
	}
}

func TestAFailureAlwaysHasASymptomToExplain(t *testing.T) {
	got := run(func(t *check.T) { t.Must().Expect(1).To(BeZero(), "broken") })
	if len(got.Symptoms) != 1 || got.Symptoms[0].Kind != symptom.CheckFails {
		t.Errorf("%+v", got)
	}
}

func TestALimitWithinWhatWentUnseenDecidesNothing(t *testing.T) {
	limit := config.Duration{Duration: time.Minute}
	for timing, want := range map[check.Timing]check.Outcome{
		{Length: 50 * time.Second}:                                          check.Pass,
		{Length: time.Minute}:                                               check.Fail,
		{Length: 50 * time.Second, Unseen: 20 * time.Second}:                check.Inconclusive,
		{Length: 70 * time.Second, Unseen: 20 * time.Second}:                check.Inconclusive,
		{Length: 70 * time.Second, Unseen: 20 * time.Second, AtLeast: true}: check.Fail,
		{Length: 90 * time.Second, Unseen: 20 * time.Second}:                check.Fail,
	} {
		got := run(func(t *check.T) { t.Must(slowDrain).Expect(timing).To(check.KeepLimit(limit)) })
		if got.Outcome != want {
			t.Errorf("%+v: got %s, want %s", timing, got.Outcome, want)
		}
	}
}

func TestSelection(t *testing.T) {
	all := check.List{
		check.Check{Name: "drains end", Labels: []string{"drain"}},
		check.Check{Name: "dns finishes", Labels: []string{"operator"}},
		check.Check{Name: "etcd finishes", Labels: []string{"operator"}},
	}
	for want, selection := range map[string]check.Selection{
		"drains end, dns finishes, etcd finishes": {},
		"drains end, etcd finishes":               {Focus: []string{"^drain", "etcd"}},
		"dns finishes":                            {Focus: []string{"finishes"}, Skip: []string{"etcd"}},
		"etcd finishes":                           {LabelFilter: "operator", Skip: []string{"^d"}},
	} {
		source, err := selection.Of(all)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, c := range source.For(&check.Upgrade{}) {
			names = append(names, c.Name)
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("%s chooses %s, want %s", selection, got, want)
		}
	}
}
