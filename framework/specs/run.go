package specs

import (
	"io"
	"slices"
	"sync"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/extensions/globals"
	"github.com/onsi/ginkgo/v2/formatter"
	"github.com/onsi/ginkgo/v2/types"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/interrupt"
)

// ginkgoState guards Ginkgo's globals.
var ginkgoState sync.Mutex

// interruptedReason is how Ginkgo's report tells of a signal.
const interruptedReason = "Interrupted by User"

// Run has Ginkgo run some checks as a suite of their own. It replaces Ginkgo's whole tree, so it is for a program that has no other specs.
func Run(upgrades []*check.Upgrade, source check.Source) []check.Result {
	ginkgoState.Lock()
	defer ginkgoState.Unlock()
	defer interrupt.Reclaim()
	for {
		report := runOnce(upgrades, source)
		// Ginkgo's handler of signals skips the remaining specs. They are pure, so starting over changes no result.
		if !slices.Contains(report.SpecialSuiteFailureReasons, interruptedReason) {
			return Results(report)
		}
	}
}

type noTest struct{}

func (noTest) Fail() {}

func runOnce(upgrades []*check.Upgrade, source check.Source) types.Report {
	globals.Reset()
	formatter.ColorableStdOut = io.Discard // our own reports replace Ginkgo's

	Describe(upgrades, source)
	// Ginkgo has asked for the signals just before this. If one has come already, it may not even get to the report.
	ginkgo.ReportBeforeSuite(func(types.Report) { interrupt.Reclaim() })
	report := types.Report{SpecialSuiteFailureReasons: []string{interruptedReason}}
	ginkgo.ReportAfterSuite("results", func(r types.Report) { report = r })

	settings := types.NewDefaultSuiteConfig()
	settings.Timeout = 0
	ginkgo.RunSpecs(noTest{}, SuiteName, settings, types.NewDefaultReporterConfig())
	return report
}
