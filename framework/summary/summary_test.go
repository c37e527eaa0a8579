package summary

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/report"
)

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

// timed has a run for each of an operator's times.
func timed(operator string, times ...float64) (reports []*report.Report) {
	for _, seconds := range times {
		reports = append(reports, &report.Report{Hops: []report.Hop{{Operators: []report.Operator{{Name: operator, Done: true, WorkSeconds: &seconds}}}}})
	}
	return reports
}

func TestRatesLeaveOutSkipsAndCountACauseOnceARun(t *testing.T) {
	run := func(n int, verdict, a, b check.Outcome) *report.Report {
		return &report.Report{
			From: day(n), Dir: strconv.Itoa(n), Verdict: verdict, Causes: []diagnose.Cause{{Code: diagnose.Code{Name: "PoolPaused"}}, {Code: diagnose.Code{Name: "PoolPaused"}}},
			Checks: []report.Check{{Name: "a", Result: a, Causes: []int{0, 1}}, {Name: "b", Result: b, Causes: []int{0}}},
		}
	}
	const pass, warn, fail, skip = check.Pass, check.Warn, check.Fail, check.Skip
	s := Of([]*report.Report{run(9, fail, fail, warn), run(1, pass, pass, skip), run(5, fail, fail, fail), run(3, pass, warn, skip), run(7, fail, skip, fail)})
	want := Count{
		Name: "a", Runs: 4, Failures: 2, Warnings: 1, FailureRate: 0.5, Share: 0.6667, FirstFailure: day(5), LastFailure: day(9),
		FailedIn: []string{"5", "9"}, WarnedIn: []string{"3"}, Trend: New,
	}
	if !reflect.DeepEqual(s.Checks[0], want) {
		t.Errorf("got %+v, want %+v", s.Checks[0], want)
	}
	want = Count{
		Name: "PoolPaused", Runs: 5, Failures: 3, Warnings: 1, FailureRate: 0.6, Share: 1, FirstFailure: day(5), LastFailure: day(9),
		FailedIn: []string{"5", "7", "9"}, WarnedIn: []string{"3"}, Trend: New,
	}
	if !reflect.DeepEqual(s.Causes, []Count{want}) {
		t.Errorf("got %+v, want %+v", s.Causes, want)
	}
}

// runOn makes a run with one check, and with a cause about the subject unless it passed.
func runOn(n int, outcome check.Outcome, subject ref.Object) *report.Report {
	r := &report.Report{From: day(n), Verdict: outcome, Checks: []report.Check{{Name: "a", Result: outcome}}}
	if outcome == check.Fail {
		r.Causes = []diagnose.Cause{{Code: diagnose.Code{Name: "PodNotReady"}, Subject: subject}}
		r.Checks[0].Causes = []int{0}
	}
	return r
}

func TestAFailureIsNewSteadyOrFlaky(t *testing.T) {
	outcomes := map[rune]check.Outcome{'F': check.Fail, '.': check.Pass, '?': check.Inconclusive}
	for history, want := range map[string]Trend{"F": New, "..FF": New, "..F?F": New, "FFF": Steady, "F?F": Steady, "F.F": Flaky, ".F.": Flaky} {
		var reports []*report.Report
		for i, letter := range history {
			reports = append(reports, runOn(i+1, outcomes[letter], ref.Object{}))
		}
		if s := Of(reports); s.Checks[0].Trend != want || s.Causes[0].Trend != want {
			t.Errorf("%s: the check is %s and the cause %s, want %s", history, s.Checks[0].Trend, s.Causes[0].Trend, want)
		}
	}
}

func TestSubjectsOfOneCodeAreToldApartButNotOneWorkloadsPods(t *testing.T) {
	var reports []*report.Report
	for i, name := range []string{"cart-5d8f7c9b6d-x2k4p", "till-0", "cart-7b9c6d5f8-q8w7z"} {
		reports = append(reports, runOn(i+1, check.Fail, ref.Object{Kind: "Pod", Namespace: "shop", Name: name}))
	}
	got := map[string]int{}
	for _, count := range Of(reports).Subjects {
		got[count.Name] = count.Failures
	}
	if want := map[string]int{"PodNotReady Pod/shop/cart-*": 2, "PodNotReady Pod/shop/till-0": 1}; !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPercentilesAreOfWhatWasMeasuredToItsEnd(t *testing.T) {
	var times []float64
	for i := 40; i > 0; i-- {
		times = append(times, float64(i))
	}
	reports, left := timed("dns", times...), timed("dns", 1000, 1000)
	left[0].Snapshot, left[1].Hops[0].Operators[0].Done = true, false
	if got, want := Of(append(reports, left...)).Operators[0], (Spread{"dns", 40, 20, 38, 40}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyAChangeBeyondTheBaselinesSpreadIsSlower(t *testing.T) {
	for now, want := range map[float64]bool{100: false, 140: false, 160: true} {
		s := Of(timed("dns", now))
		if s.Compare(Of(timed("dns", 90, 100, 150))); s.Baseline[0].Slower != want {
			t.Errorf("%v: %+v", now, s.Baseline)
		}
	}
}

func TestBudgetsLoadAndHostileNamesStayText(t *testing.T) {
	const name = "a: b\n| <img> \x1b[2J"
	s := Of(timed(name, 10, 20, 0))
	var budgets, markdown, text bytes.Buffer
	if err := errors.Join(s.WriteBudgets(&budgets), s.WriteMarkdown(&markdown), s.WriteText(&text)); err != nil {
		t.Fatal(err)
	}
	c, err := config.Default().With("budgets", budgets.Bytes())
	if got := c.LimitsFor(config.Cluster{}).Operator(name); err != nil || got.Warn.Duration != 30*time.Second || got.Fail.Duration != time.Minute {
		t.Errorf("%+v (%v) from\n%s", got, err, &budgets)
	}
	if !strings.Contains(markdown.String(), `a: b \| \<img\> |`) || strings.Contains(text.String(), "\x1b") {
		t.Errorf("%s%s", &markdown, &text)
	}
}

func TestAPlainClustersRunsGiveBudgetsToo(t *testing.T) {
	var budgets bytes.Buffer
	if err := (&Summary{Completion: Spread{Samples: 1, P95: 100, Max: 100}}).WriteBudgets(&budgets); err != nil {
		t.Fatal(err)
	}
	c, err := config.Default().With("budgets", budgets.Bytes())
	if err != nil || c.Budgets.Completion.Warn.Duration != 150*time.Second {
		t.Errorf("%+v (%v) from\n%s", c.Budgets.Completion, err, &budgets)
	}
}
