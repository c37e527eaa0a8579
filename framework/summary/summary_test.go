package summary

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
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
			From: day(n), Verdict: verdict, Causes: []diagnose.Cause{{Code: diagnose.Code{Name: "PoolPaused"}}, {Code: diagnose.Code{Name: "PoolPaused"}}},
			Checks: []report.Check{{Name: "a", Result: a, Causes: []int{0, 1}}, {Name: "b", Result: b, Causes: []int{0}}},
		}
	}
	const pass, warn, fail, skip = check.Pass, check.Warn, check.Fail, check.Skip
	s := Of([]*report.Report{run(9, fail, fail, warn), run(1, pass, pass, skip), run(5, fail, fail, fail), run(3, pass, warn, skip), run(7, fail, skip, fail)})
	if want := (Count{"a", 4, 2, 1, 0, 0.5, 0.6667, day(5), day(9)}); s.Checks[0] != want {
		t.Errorf("got %+v, want %+v", s.Checks[0], want)
	}
	if want := (Count{"PoolPaused", 5, 3, 1, 0, 0.6, 1, day(5), day(9)}); len(s.Causes) != 1 || s.Causes[0] != want {
		t.Errorf("got %+v, want %+v", s.Causes, want)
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
