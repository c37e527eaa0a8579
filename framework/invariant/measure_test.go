package invariant

import (
	"compress/gzip"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/upgradecheck/upgradecheck/framework/config"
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
	tl, settings := healthyRecording(t), config.Default()
	whole := Measure(tl, settings)[0].Results()
	for i, m := range monitors {
		monitors[i].measure = func(*Upgrade) { panic("a bug") }
		u := Measure(tl, settings)[0]
		monitors[i] = m
		spared, broken := 0, 0
		for _, r := range u.Results() {
			switch {
			case r.Outcome == Inconclusive && strings.Contains(r.Message, "the "+m.name+" monitor panicked") && strings.Contains(r.Message, "a bug (measure_test.go:"):
				broken++
			case slices.ContainsFunc(whole, func(same Result) bool { return same.Outcome == r.Outcome && same.Message == r.Message }):
				spared++
			case r.Outcome != Pass:
				t.Errorf("with %s broken: %s: %s", m.name, r.Outcome, r.Message)
			}
		}
		if broken == 0 || spared < 5 {
			t.Errorf("with %s broken, %d checks say so, and %d are spared", m.name, broken, spared)
		}
	}
}
