package replay

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/summary"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

var update = flag.Bool("update", false, "rewrite the golden files; read their diff afterwards")

func golden(t *testing.T, name string, got []byte) {
	t.Helper()
	path := filepath.Join("testdata", "golden", name)
	if *update {
		must(0, os.MkdirAll(filepath.Dir(path), 0o750))
		must(0, os.WriteFile(path, got, 0o600))
	}
	if want, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s differs (%v); if that is meant, run go test ./test/replay -run Golden -update", path, err)
	}
}

func written(write func(io.Writer) error) []byte {
	var out bytes.Buffer
	return must(out.Bytes, write(&out))()
}

func caseTimeline(t *testing.T, name string) *timeline.Timeline {
	t.Helper()
	return read(t, readStory(t, "testdata/cases/"+name+".yaml").record(t))
}

// withoutProgram leaves out the page's style and script, which are the same in every report and have a browser's test.
func withoutProgram(page []byte) []byte {
	for _, tag := range []string{"style", "script"} {
		before, rest, _ := bytes.Cut(page, []byte("<"+tag+">"))
		_, after, _ := bytes.Cut(rest, []byte("</"+tag+">"))
		page = bytes.Join([][]byte{before, after}, []byte("<"+tag+"></"+tag+">"))
	}
	return page
}

func TestGoldenReports(t *testing.T) {
	for name, story := range map[string]string{"passing": "healthy", "failing": "address-mismatch", "interrupted": "interrupted"} {
		tl := caseTimeline(t, story)
		r := judge(t, tl, nil)
		for _, path := range must(r.Save(t.TempDir(), report.Formats{Intervals: true})) {
			content := must(os.ReadFile(path))
			if filepath.Ext(path) == ".html" {
				content = withoutProgram(content)
			}
			golden(t, name+"/"+filepath.Base(path), content)
		}
		golden(t, name+"/screen.txt", written(func(w io.Writer) error { return r.WriteText(w, report.TextStyle{Brief: true}) }))
		u := measure.Upgrades(tl, config.Default())[0]
		golden(t, name+"/live.txt", []byte(strings.Join(report.Live(u, rules.Walker.Established(u, check.RunAll(invariant.Upgrade, u)), false), "\n")+"\n"))
	}
}

func TestGoldenSummaries(t *testing.T) {
	of := func(stories ...string) *summary.Summary {
		var reports []*report.Report
		for i, story := range stories {
			reports = append(reports, judge(t, caseTimeline(t, story), nil))
			reports[i].Dir = fmt.Sprint("run-", i+1)
		}
		return summary.Of(reports)
	}
	s := of("healthy", "slow-predecessor", "slow-predecessor", "slow-predecessor", "address-mismatch", "pool-paused", "interrupted")
	s.Compare(of("healthy"))
	golden(t, "summary/summary.txt", written(s.WriteText))
	golden(t, "summary/summary.md", written(s.WriteMarkdown))
	golden(t, "summary/summary.json", must(json.MarshalIndent(s, "", "  ")))
	golden(t, "summary/budgets.yaml", written(s.WriteBudgets))
}

func TestEveryCaseEndsOnOneScreenAndItsCriticalPathAddsUp(t *testing.T) {
	for _, path := range casePaths(t) {
		tl := read(t, recorded(t, path))
		r := judge(t, tl, nil)
		if screen := written(func(w io.Writer) error { return r.WriteText(w, report.TextStyle{Brief: true}) }); bytes.Count(screen, []byte("\n")) > 40 {
			t.Errorf("%s ends with\n%s", path, screen)
		}
		for i, u := range measure.Upgrades(tl, config.Default())[:len(r.Hops)] {
			total := 0.0
			for _, step := range r.Hops[i].CriticalPath {
				total += step.Seconds
			}
			if end := timeline.Earliest(u.Settling.To, u.Window.To); !u.Joined() && math.Abs(total-end.Sub(u.Requested).Seconds()) > 0.1 {
				t.Errorf("%s: %v is not %s", path, r.Hops[i].CriticalPath, end.Sub(u.Requested))
			}
		}
	}
}
