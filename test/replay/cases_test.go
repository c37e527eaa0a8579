package replay

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/quarantine"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/run"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

type expectation struct {
	Exit  int    `json:"exit"`
	State string `json:"state"`
	// Checks maps a part of a name to the result of the one check that has it.
	Checks map[string]check.Outcome `json:"checks"`
	// Causes are all of them in order, each as "Code subject confidence" with any of "preexisting" and "healed".
	Causes  []string `json:"causes"`
	Victims []string `json:"victims"`
	Says    []string `json:"says"`
	Never   []string `json:"never"`
	// Live, if given, are the codes that a live run would have printed by the end.
	Live *[]string `json:"live"`
	// Over, if given, is whether a live run would have had nothing more to wait for.
	Over *bool `json:"over"`
	// Awaited is whether a check would keep a live run going all the same.
	Awaited *bool `json:"awaited"`
}

func read(t *testing.T, content []byte) *timeline.Timeline {
	t.Helper()
	tl, err := timeline.Read(t.Name(), bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return tl
}

func judge(t *testing.T, tl *timeline.Timeline, preflight *string) *report.Report {
	t.Helper()
	settings, err := run.RecordedConfig(tl)
	if err != nil {
		t.Fatal(err)
	}
	var r *report.Report
	if preflight != nil {
		r, err = run.JudgePreflight(tl, settings, strings.FieldsFunc(*preflight, func(r rune) bool { return r == ',' }), check.Selection{})
	} else {
		r, err = run.Judge(tl, settings, check.Selection{})
	}
	if err != nil {
		t.Fatal(err)
	}
	// A panic is survived, and so has to be looked for.
	if said := fmt.Sprint(r.Checks, r.Causes, r.Missing); strings.Contains(said, "the spec gave no result") || strings.Contains(said, "panicked") {
		t.Error(said)
	}
	return r
}

func casePaths(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/cases/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	return paths
}

func TestCases(t *testing.T) {
	for _, path := range casePaths(t) {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".yaml"), func(t *testing.T) {
			s := readStory(t, path)
			if s.Dump != nil {
				s.Dump.verify(t, explainPaths(t, s.Preflight, nil, s.gathered(t)))
			}
			if onlyOfDump(path) {
				return
			}
			tl := read(t, recorded(t, path))
			r := judge(t, tl, s.Preflight)
			s.Want.verify(t, r)
			if s.Preflight == nil {
				verifyLiveResults(t, tl, r)
			}
			if tl.Plain() {
				verifyPlainWording(t, r)
			}
			if s.Want.Over != nil {
				upgrades := measure.Upgrades(tl, must(run.RecordedConfig(tl)))
				if over := upgrades[len(upgrades)-1].Over(); over != *s.Want.Over {
					t.Errorf("a live run takes it for over: %v", over)
				}
			}
			if s.Want.Awaited != nil {
				results := check.RunAll(invariant.Upgrade, measure.Latest(tl, must(run.RecordedConfig(tl))))
				if awaited := slices.ContainsFunc(results, func(r check.Result) bool { return r.Awaited }); awaited != *s.Want.Awaited {
					t.Errorf("a live run would go on: %v", awaited)
				}
			}
			if s.Want.Live != nil {
				if got := liveCodes(t, tl); !slices.Equal(got, *s.Want.Live) {
					t.Errorf("a live run names %v, want %v", got, *s.Want.Live)
				}
			}
		})
	}
}

func liveCodes(t *testing.T, tl *timeline.Timeline) (codes []string) {
	t.Helper()
	settings, err := run.RecordedConfig(tl)
	if err != nil {
		t.Fatal(err)
	}
	upgrades := measure.Upgrades(tl, settings)
	u := upgrades[len(upgrades)-1]
	for _, cause := range rules.Walker.Established(u, check.RunAll(invariant.Upgrade, u)) {
		codes = append(codes, cause.Code.Name)
	}
	return codes
}

func (want expectation) verify(t *testing.T, r *report.Report) {
	t.Helper()
	var text strings.Builder
	if err := r.WriteText(&text, report.TextStyle{}); err != nil {
		t.Fatal(err)
	}
	defer func() {
		if t.Failed() {
			t.Log(text.String())
		}
	}()
	if r.ExitCode() != want.Exit || (want.State != "" && r.State != want.State) {
		t.Errorf("exit %d and state %s, want %d and %q", r.ExitCode(), r.State, want.Exit, want.State)
	}
	for part, outcome := range want.Checks {
		checks := slices.DeleteFunc(slices.Clone(r.Checks), func(c report.Check) bool { return !strings.Contains(c.Name, part) })
		if len(checks) != 1 || checks[0].Result != outcome {
			t.Errorf("want one check with %q, and %s; got %+v", part, outcome, checks)
		}
	}
	if got := summarize(r.Causes); !slices.Equal(got, want.Causes) {
		t.Errorf("causes are %q, want %q", got, want.Causes)
	}
	if len(r.Causes) > 0 && want.Victims != nil {
		var victims []string
		for _, victim := range r.Causes[0].Victims {
			victims = append(victims, victim.Name)
		}
		if slices.Sort(victims); !slices.Equal(victims, want.Victims) {
			t.Errorf("victims are %v, want %v", victims, want.Victims)
		}
	}
	for _, phrase := range want.Says {
		if !strings.Contains(text.String(), phrase) {
			t.Errorf("it does not say %q", phrase)
		}
	}
	for _, phrase := range append(want.Never, "%!") {
		if strings.Contains(text.String(), phrase) {
			t.Errorf("it says %q", phrase)
		}
	}
	verifyExplained(t, r)
}

func summarize(causes []diagnose.Cause) (lines []string) {
	for _, c := range causes {
		line := c.Code.Name + " " + c.Subject.String() + " " + string(c.Confidence)
		if c.Preexisting {
			line += " preexisting"
		}
		if c.Healed {
			line += " healed"
		}
		lines = append(lines, line)
	}
	return lines
}

// verifyExplained holds every report to the rules for a diagnosis.
func verifyExplained(t *testing.T, r *report.Report) {
	t.Helper()
	if r.Missing == nil {
		t.Error("missing would be null in report.json, and not a list")
	}
	for _, cause := range r.Causes {
		if cause.Remedy == "" || len(cause.Chain) == 0 || strings.Contains(cause.Summary, "\n") {
			t.Errorf("%s needs a remedy, a chain and a one-line summary", cause.Code.Name)
		}
		if cause.Confidence == diagnose.Unsure && cause.Missing == "" {
			t.Errorf("%s does not say what is missing", cause.Code.Name)
		}
		for _, link := range cause.Chain {
			if link.Statement == "" || link.Evidence == "" || link.Command == "" {
				t.Errorf("%s has an incomplete link: %+v", cause.Code.Name, link)
			}
		}
	}
	var encoded bytes.Buffer
	var suite junit.Testsuite
	if err := r.WriteJUnit(&encoded, report.Formats{}); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(encoded.Bytes(), &suite); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, testcase := range suite.Testcases {
		if f := testcase.Failure; f != nil && !strings.HasPrefix(f.Data, "cause=") {
			t.Errorf("the junit failure of %q names no cause: %s", testcase.Name, f.Data)
		}
		warned := slices.ContainsFunc(r.Checks, func(c report.Check) bool { return c.Name == testcase.Name && c.Result == check.Warn })
		if (seen[testcase.Name] && !warned) || strings.ContainsAny(testcase.Name, "0123456789") {
			t.Errorf("%q looks like a flake, or has a number in it", testcase.Name)
		}
		seen[testcase.Name] = true
	}
	for _, c := range r.Checks {
		if c.Result == check.Fail && len(c.Causes) == 0 {
			t.Errorf("%q fails with no cause", c.Name)
		}
	}
}

func TestEverySpecFailsAndEveryCauseIsFoundInSomeCase(t *testing.T) {
	var failing, codes []string
	var wants []expectation
	for _, path := range casePaths(t) {
		s := readStory(t, path)
		wants = append(wants, s.Want)
		if s.Dump != nil {
			wants = append(wants, expectation{Causes: s.Dump.Causes})
		}
	}
	for _, c := range slices.Concat(preflightCases, dumpCases) {
		wants = append(wants, c.want)
	}
	// The checks that never fail have to warn.
	onlyWarn := []string{"changes a version", "keep a ready pod", "alert that matters"}
	for _, want := range wants {
		for part, outcome := range want.Checks {
			if outcome == check.Fail || (outcome == check.Warn && slices.Contains(onlyWarn, part)) {
				failing = append(failing, strings.NewReplacer("dns", "<name>", "kill-cvo", "<kind>", "smoke", "<name>").Replace(part))
			}
		}
		for _, cause := range want.Causes {
			codes = append(codes, strings.Fields(cause)[0])
		}
	}
	for _, c := range invariant.Catalogue() {
		if !slices.ContainsFunc(failing, func(part string) bool { return strings.Contains(c.Name, part) }) {
			t.Errorf("no case fails %q", c.Name)
		}
	}
	for _, entry := range diagnose.Catalogue(rules.All) {
		if !slices.Contains(codes, entry.Name) {
			t.Errorf("no case gives %s", entry.Name)
		}
	}
}

// verifyLiveResults is needed since a live run runs the checks without Ginkgo, and must not drift from the specs.
func verifyLiveResults(t *testing.T, tl *timeline.Timeline, r *report.Report) {
	t.Helper()
	upgrades := measure.Upgrades(tl, must(run.RecordedConfig(tl)))
	same := func(r check.Result, c report.Check) bool { return r.Outcome == c.Result && r.Message == c.Message }
	if len(upgrades) == 1 && !slices.EqualFunc(check.RunAll(quarantine.Apply(upgrades, invariant.Upgrade), upgrades[0]), r.Checks, same) {
		t.Error("a live round differs from the specs")
	}
}
