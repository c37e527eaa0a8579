package measure_test

import (
	"compress/gzip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

func healthyRecording(t *testing.T) *timeline.Timeline {
	t.Helper()
	file, err := os.Open("../../test/replay/testdata/recordings/format-2.jsonl.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	tl, err := timeline.Read(file.Name(), unzipped)
	if err != nil {
		t.Fatal(err)
	}
	return tl
}

func TestAMonitorThatPanicsMakesOnlyItsOwnChecksInconclusive(t *testing.T) {
	recorded := healthyRecording(t)
	whole := check.RunAll(invariant.Upgrade, measure.Latest(recorded, config.Default()))
	for _, name := range measure.MonitorNames() {
		restore := measure.BreakMonitor(name)
		u := measure.Latest(recorded, config.Default())
		restore()
		spared, broken := 0, 0
		for _, r := range check.RunAll(invariant.Upgrade, u) {
			switch {
			case r.Outcome == check.Inconclusive && strings.Contains(r.Message, "the "+name+" monitor panicked") && strings.Contains(r.Message, "a bug (export_test.go:"):
				broken++
			case slices.ContainsFunc(whole, func(same check.Result) bool { return same.Outcome == r.Outcome && same.Message == r.Message }):
				spared++
			case r.Outcome != check.Pass:
				t.Errorf("with %s broken: %s: %s", name, r.Outcome, r.Message)
			}
		}
		if broken == 0 || spared < 5 {
			t.Errorf("with %s broken, %d checks say so, and %d are spared", name, broken, spared)
		}
	}
}
