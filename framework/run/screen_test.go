package run

import (
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

func TestTheLiveViewIsErasedExactlyAndFitsTheWindow(t *testing.T) {
	var out strings.Builder
	s := &screen{Terminal: Terminal{Rows: func() int { return 4 }}, out: &out}
	s.show([]string{"a", "b", "too many"})
	if _, err := s.Write([]byte("a step\n")); err != nil {
		t.Fatal(err)
	}
	s.show([]string{"c"})
	s.show(nil)
	if want := "\x1b[?7l\na\nb\n\x1b[?7h" + "\r\x1b[3A\x1b[Ja step\n" + "\x1b[?7l\nc\n\x1b[?7h" + "\r\x1b[2A\x1b[J"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

func TestClusterTextCannotLeaveItsLineOfTheLiveView(t *testing.T) {
	const hostile = "x\n\x1b[2J\x1b]0;title\a\u009b2J\r"
	u := &measure.Upgrade{Operators: make([]operators.Operator, 1)}
	u.To.Version, u.Operators[0].Name, u.Operators[0].Work.Open, u.Accepted = hostile, hostile, true, u.Accepted.Add(1)
	if view := strings.Join(report.Live(u, []diagnose.Cause{{Summary: hostile}}, false), " "); strings.ContainsAny(view, "\n\r\x1b\a\u009b") || strings.Count(view, "x ") < 3 {
		t.Errorf("%q", view)
	}
}
