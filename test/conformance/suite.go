package conformance

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/extensions/globals"
	"github.com/onsi/ginkgo/v2/formatter"
	"github.com/onsi/ginkgo/v2/types"
	"github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/interrupt"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Suite is a tree of specs. Building it runs nothing.
type Suite struct{ describe func() }

// Upgrades has the specs for each hop of a recording.
func Upgrades(upgrades []*invariant.Upgrade, c config.Config) Suite {
	return Suite{func() {
		for _, upgrade := range upgrades {
			hop := ""
			if len(upgrades) > 1 {
				hop = fmt.Sprintf("%s to %s: ", upgrade.From, upgrade.To)
			}
			ginkgo.Context(hop, func() { describeUpgrade(upgrade, c) })
		}
	}}
}

// Preflight has the specs for a cluster that is about to be upgraded.
func Preflight(cluster invariant.Cluster) Suite {
	return Suite{func() { ginkgo.Context("", func() { describePreflight(cluster) }) }}
}

// AnyUpgrade has every spec that an upgrade can get, to list or to check a filter against.
func AnyUpgrade() Suite {
	upgrades := invariant.Measure(&timeline.Timeline{}, config.Config{})
	for _, e := range append(recording.Discovered(), recording.Endpoint{Name: "<name>", Role: recording.RoleURL}) {
		for _, backend := range upgrades[0].Backends[:2] {
			backend.Name, backend.Role = e.Name, e.Role
			upgrades[0].Backends = append(upgrades[0].Backends, backend)
		}
	}
	upgrades[0].Canaries.Made, upgrades[0].Command, upgrades[0].ExpectVersion = &recording.Canaries{}, true, "<version>"
	upgrades[0].Plain = true
	upgrades[0].Operators = make([]invariant.Operator, 1)
	upgrades[0].Operators[0].Name = "<name>"
	upgrades[0].Faults = make([]invariant.Fault, 1)
	upgrades[0].Faults[0].Kind = "<kind>"
	return Upgrades(upgrades, config.Config{})
}

// Spec is an entry of the catalogue.
type Spec struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

// Specs lists the specs that a label filter selects. Selecting none is an error.
func (s Suite) Specs(labelFilter string) ([]Spec, error) {
	selects, err := types.ParseLabelFilter(labelFilter)
	if err != nil {
		return nil, fmt.Errorf("--label-filter %q is not a label expression, such as \"operator && !health\"", labelFilter)
	}
	var specs []Spec
	var labels []string
	for _, spec := range s.execute("", true) {
		labels = append(labels, spec.Labels()...)
		if selects(spec.Labels()) {
			specs = append(specs, Spec{spec.LeafNodeText, spec.Labels()})
		}
	}
	if len(specs) == 0 {
		slices.Sort(labels)
		return nil, fmt.Errorf("--label-filter %q matches no spec; the labels are %s", labelFilter, strings.Join(slices.Compact(labels), ", "))
	}
	return specs, nil
}

// Run runs the selected specs, all of them whatever fails. Each name is
// returned once, with the worst result of any hop.
func (s Suite) Run(labelFilter string) ([]invariant.Check, error) {
	// Ginkgo would end the process over a bad filter.
	if _, err := s.Specs(labelFilter); err != nil {
		return nil, err
	}
	selects := types.MustParseLabelFilter(labelFilter)
	var checks []invariant.Check
	for _, spec := range s.execute(labelFilter, false) {
		if !selects(spec.Labels()) {
			continue
		}
		check := invariant.Check{Name: spec.LeafNodeText, Result: resultOf(spec)}
		check.Message = spec.ContainerHierarchyTexts[1] + check.Message
		i := slices.IndexFunc(checks, func(c invariant.Check) bool { return c.Name == check.Name })
		switch {
		case i < 0:
			checks = append(checks, check)
		case check.Outcome.Worse(checks[i].Outcome):
			check.Violations = append(check.Violations, checks[i].Violations...)
			checks[i] = check
		default:
			checks[i].Violations = append(checks[i].Violations, check.Violations...)
			if check.Outcome == checks[i].Outcome {
				checks[i].Message += "\n" + check.Message
			}
		}
	}
	return checks, nil
}

const resultEntry = "result"

// reported keeps an invariant's whole result in the spec's report, since Ginkgo
// itself knows neither warnings nor inconclusive results.
func reported[T any](judge invariant.Invariant[T]) invariant.Invariant[T] {
	var once sync.Once
	return func(subject T) invariant.Result {
		result := judge.Judge(subject)
		once.Do(func() { ginkgo.AddReportEntry(resultEntry, result, ginkgo.ReportEntryVisibilityNever) })
		if result.Outcome == invariant.Skip {
			ginkgo.Skip(result.Message)
		}
		return result
	}
}

func resultOf(spec types.SpecReport) invariant.Result {
	for _, entry := range spec.ReportEntries {
		if result, ok := entry.GetRawValue().(invariant.Result); ok && entry.Name == resultEntry {
			return result
		}
	}
	return invariant.Result{
		Outcome: invariant.Inconclusive,
		Message: strings.TrimSpace(fmt.Sprintf("the spec gave no result (%s): %s %s", spec.State, spec.Failure.Message, spec.Failure.ForwardedPanic)),
	}
}

// ginkgoState guards Ginkgo's and Gomega's globals.
var ginkgoState sync.Mutex

// interruptedReason is how Ginkgo's report tells of a signal.
const interruptedReason = "Interrupted by User"

type noTest struct{}

func (noTest) Fail() {}

// execute starts over if a signal reached Ginkgo, whose handler skips the remaining specs. The specs are pure, so that changes no result.
func (s Suite) execute(labelFilter string, preview bool) []types.SpecReport {
	ginkgoState.Lock()
	defer ginkgoState.Unlock()
	defer interrupt.Reclaim()
	for {
		report := s.executeOnce(labelFilter, preview)
		interrupted := slices.Contains(report.SpecialSuiteFailureReasons, interruptedReason)
		if preview || !interrupted {
			return report.SpecReports.WithLeafNodeType(types.NodeTypeIt)
		}
	}
}

func (s Suite) executeOnce(labelFilter string, preview bool) types.Report {
	globals.Reset()
	gomega.RegisterFailHandler(ginkgo.Fail)
	formatter.ColorableStdOut = io.Discard // our own reports replace Ginkgo's

	suite, reporter := types.NewDefaultSuiteConfig(), types.NewDefaultReporterConfig()
	suite.LabelFilter, suite.Timeout = labelFilter, 0
	ginkgo.Describe("Cluster upgrade", ginkgo.Ordered, ginkgo.ContinueOnFailure, s.describe)
	if preview {
		return ginkgo.PreviewSpecs("Cluster upgrade", suite, reporter)
	}
	// Ginkgo has asked for the signals just before this. If one has come already, it may not even get to the report.
	ginkgo.ReportBeforeSuite(func(types.Report) { interrupt.Reclaim() })
	report := types.Report{SpecialSuiteFailureReasons: []string{interruptedReason}}
	ginkgo.ReportAfterSuite("results", func(r types.Report) { report = r })
	ginkgo.RunSpecs(noTest{}, "Cluster upgrade", suite, reporter)
	return report
}
