package specs

import (
	"slices"
	"testing"

	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
)

func outcomes(results []check.Result) (list []string) {
	for _, result := range results {
		list = append(list, result.Name+": "+string(result.Outcome))
	}
	return list
}

func TestEverySpecRunsWhateverBecameOfTheOthers(t *testing.T) {
	source := check.List{
		check.Check{Name: "fails", Body: func(t *check.T, _ *check.Upgrade) { t.Must().Expect(1).To(gomega.BeZero()) }},
		check.Check{Name: "panics", Body: func(*check.T, *check.Upgrade) { panic("oops") }},
		check.Check{Name: "skips", Body: func(t *check.T, _ *check.Upgrade) { t.Skip("not here") }},
		check.Check{Name: "warns", Body: func(t *check.T, _ *check.Upgrade) { t.Warn("late") }},
		check.Check{Name: "fails in the first hop", Body: func(t *check.T, u *check.Upgrade) { t.Must().Expect(u.Index).NotTo(gomega.BeZero()) }},
		check.Check{Name: "passes", Body: func(t *check.T, _ *check.Upgrade) { t.Must().Expect(0).To(gomega.BeZero()) }},
	}
	got := outcomes(Run([]*check.Upgrade{{Index: 0}, {Index: 1}}, source))
	want := []string{"fails: fail", "panics: inconclusive", "skips: skip", "warns: warn", "fails in the first hop: fail", "passes: pass"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheStateOfASpecDecides(t *testing.T) {
	spec := func(name string, state types.SpecState, message string) types.SpecReport {
		return types.SpecReport{LeafNodeType: types.NodeTypeIt, LeafNodeText: name, State: state, Failure: types.Failure{Message: message}}
	}
	// An importer's AfterEach may fail a spec whose check has passed.
	ours := spec("ours", types.SpecStateFailed, "")
	ours.ReportEntries = types.ReportEntries{{Name: resultEntry, Value: types.WrapEntryValue(check.Result{Name: "ours", Outcome: check.Pass})}}
	results := Results(types.Report{SpecReports: []types.SpecReport{
		spec("passes", types.SpecStatePassed, ""),
		spec("fails", types.SpecStateFailed, "Expected 1"),
		spec("panics", types.SpecStatePanicked, "Test Panicked"),
		spec("skips itself", types.SpecStateSkipped, "not here"),
		spec("is filtered out", types.SpecStateSkipped, ""),
		{LeafNodeType: types.NodeTypeBeforeSuite, State: types.SpecStatePassed},
		{LeafNodeType: types.NodeTypeAfterSuite, State: types.SpecStateFailed},
		ours,
	}})
	want := []string{"ours: fail", "AfterSuite: fail", "fails: fail", "panics: inconclusive", "passes: pass", "skips itself: skip"}
	if got := outcomes(results); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, result := range results {
		if result.Outcome == check.Fail && len(result.Symptoms) == 0 {
			t.Errorf("%s fails, and would get no cause", result.Name)
		}
	}
}
