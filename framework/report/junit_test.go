package report

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

func parse(t *testing.T, r *Report) []junit.Testcase {
	t.Helper()
	var encoded bytes.Buffer
	if err := r.WriteJUnit(&encoded, Formats{}); err != nil {
		t.Fatal(err)
	}
	var suite junit.Testsuite
	if err := xml.Unmarshal(encoded.Bytes(), &suite); err != nil {
		t.Fatalf("%v in %q", err, encoded.String())
	}
	return suite.Testcases
}

func TestJUnitShowsEachOutcome(t *testing.T) {
	var got []string
	for _, c := range parse(t, &Report{
		Causes: []diagnose.Cause{{Code: diagnose.Code{Name: "PoolPaused"}, Summary: "it is"}},
		Checks: []Check{
			{Name: "p", Result: check.Pass}, {Name: "s", Result: check.Skip},
			{Name: "w", Result: check.Warn, Message: "late", Causes: []int{0}},
			{Name: "i", Result: check.Inconclusive, Message: "unseen"},
			{Name: "f", Result: check.Fail, Message: "too late", Causes: []int{0}},
		},
	}) {
		switch {
		case c.Failure != nil:
			got = append(got, c.Name+" "+strings.ReplaceAll(c.Failure.Data, "\n\n", "|"))
		case c.Skipped != nil:
			got = append(got, c.Name+" skipped")
		default:
			got = append(got, c.Name)
		}
	}
	if want := "p, s skipped, w cause=PoolPaused: it is|late, w, i cause=Unknown: inconclusive: unseen, f cause=PoolPaused: it is|too late"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", strings.Join(got, ", "), want)
	}
}

func TestAnInconclusiveRunIsNeverGreen(t *testing.T) {
	cases := parse(t, &Report{Verdict: check.Inconclusive, Missing: []string{"interrupted"}, Checks: []Check{{Name: "p", Result: check.Pass}}})
	if last := cases[len(cases)-1]; last.Failure == nil || last.Failure.Data != "cause=Unknown: inconclusive: interrupted" {
		t.Errorf("got %+v", cases)
	}
}

func TestClusterTextStaysText(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"]]>", "<a>", "&amp;", "\x00", "\x1b[31m", "\x1b", "\xff\xfe", "\uffff", "\u009b", "\r", "\n", `"`, "é", "x"}
	for range 500 {
		var hostile strings.Builder
		for range random.IntN(8) {
			hostile.WriteString(pieces[random.IntN(len(pieces))])
		}
		text := hostile.String()
		r := &Report{
			Causes: []diagnose.Cause{{Summary: text, Remedy: text}}, Missing: []string{text},
			Checks: []Check{{Name: text, Result: check.Fail, Message: text, Causes: []int{0}}, {Result: check.Skip, Message: text}, {Result: check.Pass, Message: text}},
		}
		if cases := parse(t, r); len(cases) != 3 || !strings.HasSuffix(cases[0].Failure.Data, words.Plain(text)) {
			t.Errorf("%q came back as %+v", text, cases)
		}
		var screen strings.Builder
		if err := r.WriteText(&screen, TextStyle{}); err != nil || strings.ContainsAny(screen.String(), "\x00\x1b\r\u009b") {
			t.Errorf("%q reaches the terminal as %q (%v)", text, screen.String(), err)
		}
	}
}

func TestNoFlakesMakesAWarningAPassThatStillExplains(t *testing.T) {
	var out strings.Builder
	r := &Report{Checks: []Check{{Name: "w", Result: check.Warn, Message: "late"}}}
	if err := r.WriteJUnit(&out, Formats{NoFlakes: true}); err != nil || strings.Count(out.String(), "<testcase") != 1 ||
		strings.Contains(out.String(), "<failure") || !strings.Contains(out.String(), "late") {
		t.Errorf("%s (%v)", &out, err)
	}
}
