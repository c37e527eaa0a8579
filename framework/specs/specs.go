// Package specs makes Ginkgo specs of checks, and results of Ginkgo's report.
package specs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// SuiteName is that of the container of our specs.
const SuiteName = "Cluster upgrade"

// resultEntry names the report entry in which a spec keeps what Ginkgo has no word for: warnings, symptoms and times.
const resultEntry = "result"

// Describe adds an It for each check of each hop to Ginkgo's tree.
func Describe(upgrades []*check.Upgrade, source check.Source) {
	ginkgo.Describe(SuiteName, ginkgo.Ordered, ginkgo.ContinueOnFailure, func() {
		for _, u := range upgrades {
			hop := ""
			if len(upgrades) > 1 {
				hop = fmt.Sprintf("%s to %s: ", u.From, u.To)
			}
			ginkgo.Context(hop, func() {
				for _, c := range source.For(u) {
					ginkgo.It(c.Name, ginkgo.Label(c.Labels...), func() { run(c, u, hop) })
				}
			})
		}
	})
}

func run(c check.Check, u *check.Upgrade, hop string) {
	result := c.Run(u)
	result.Message = hop + result.Message
	ginkgo.AddReportEntry(resultEntry, result, ginkgo.ReportEntryVisibilityNever)
	switch result.Outcome {
	case check.Fail:
		ginkgo.Fail(words.Inert(result.Message))
	case check.Inconclusive:
		ginkgo.Fail("inconclusive: " + words.Inert(result.Message))
	case check.Skip:
		ginkgo.Skip(words.Inert(result.Message))
	}
}

// Results has one for each name, with the worst outcome of any hop. Ours come first, and then any other specs by name.
func Results(report types.Report) []check.Result {
	var ours, others []check.Result
	for _, spec := range report.SpecReports {
		entry, isCheck := entryOf(spec)
		switch {
		case isCheck:
			ours = append(ours, checkResult(spec, entry))
		case spec.Failed() || wasRun(spec):
			others = append(others, plainResult(spec))
		}
	}
	// Ginkgo shuffles the top level.
	slices.SortStableFunc(others, func(a, b check.Result) int { return strings.Compare(a.Name, b.Name) })
	return mergeByName(append(ours, others...))
}

// wasRun is false of a setup node, and of a spec that a filter left out.
func wasRun(spec types.SpecReport) bool {
	skippedItself := spec.State == types.SpecStateSkipped && spec.Failure.Message != ""
	return spec.LeafNodeType == types.NodeTypeIt && (spec.State == types.SpecStatePassed || skippedItself)
}

func entryOf(spec types.SpecReport) (check.Result, bool) {
	for _, entry := range spec.ReportEntries {
		if result, ok := entry.GetRawValue().(check.Result); ok && entry.Name == resultEntry {
			return result, true
		}
	}
	return check.Result{}, false
}

// outcomeOf lets the spec's state decide. The check's own outcome only tells a warning from a pass, and a lack of evidence from a failure.
func outcomeOf(spec types.SpecReport, own check.Outcome) check.Outcome {
	failed := spec.State == types.SpecStateFailed || spec.State == types.SpecStateTimedout
	switch {
	case spec.State == types.SpecStatePassed && own == check.Warn:
		return check.Warn
	case spec.State == types.SpecStatePassed:
		return check.Pass
	case spec.State == types.SpecStateSkipped:
		return check.Skip
	case failed && own != check.Inconclusive:
		return check.Fail
	}
	return check.Inconclusive
}

// checkResult is that of a check's spec, which another node, such as an importer's AfterEach, may have failed.
func checkResult(spec types.SpecReport, own check.Result) check.Result {
	outcome := outcomeOf(spec, own.Outcome)
	if outcome == check.Fail && own.Outcome != check.Fail {
		return check.Failed(own.Name, spec.Failure.Message)
	}
	own.Outcome = outcome
	return own
}

// plainResult is that of a spec which is not a check.
func plainResult(spec types.SpecReport) check.Result {
	name := cmp.Or(spec.FullText(), spec.LeafNodeType.String())
	message := strings.TrimSpace(spec.Failure.Message + " " + spec.Failure.ForwardedPanic)
	outcome := outcomeOf(spec, "")
	if outcome == check.Fail {
		return check.Failed(name, message)
	}
	return check.Result{Name: name, Outcome: outcome, Message: cmp.Or(message, "the spec "+spec.State.String())}
}

func mergeByName(results []check.Result) (merged []check.Result) {
	index := map[string]int{}
	for _, result := range results {
		i, seen := index[result.Name]
		if !seen {
			index[result.Name] = len(merged)
			merged = append(merged, result)
			continue
		}
		worse := merged[i]
		other := result
		if other.Outcome.Worse(worse.Outcome) {
			worse, other = other, worse
		}
		worse.Waived = worse.Waived || other.Waived
		worse.Symptoms = slices.Concat(worse.Symptoms, other.Symptoms)
		if worse.Outcome == other.Outcome {
			worse.Message += "\n" + other.Message
		}
		merged[i] = worse
	}
	return merged
}
