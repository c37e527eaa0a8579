// Package conformance is the Ginkgo suite. With package check it is this module's Go API.
//
// A test loads a recording or upgrades a cluster, adds our specs to its tree, and runs them with its own:
//
//	var options = conformance.AddFlags(flag.CommandLine)
//
//	func TestUpgrade(t *testing.T) {
//		RegisterFailHandler(Fail)
//		suite := options.Load(t)
//		suite.Specs()
//		It("keeps three nodes", func() { Expect(suite.Upgrade().Nodes).To(HaveLen(3)) })
//		RunSpecs(t, "Cluster upgrade")
//	}
package conformance

import (
	"errors"
	"os"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/quarantine"
	"github.com/upgradecheck/upgradecheck/framework/report"
	"github.com/upgradecheck/upgradecheck/framework/specs"
)

// Suite is an upgrade that has been recorded and measured.
type Suite struct {
	// Upgrades has one for each hop, and at least one.
	Upgrades []*check.Upgrade

	artifactDir string
}

// Upgrade is the last hop.
func (s *Suite) Upgrade() *check.Upgrade { return s.Upgrades[len(s.Upgrades)-1] }

// Specs adds an It for each of our checks, and for each further one, to Ginkgo's tree. After the suite has run, every
// spec in the tree is diagnosed, printed, and written to the artifact folder. It is called once, before RunSpecs.
func (s *Suite) Specs(further ...check.Source) {
	specs.Describe(s.Upgrades, quarantine.Apply(s.Upgrades, check.List{invariant.Upgrade, check.List(further)}))
	ginkgo.ReportAfterSuite("upgradecheck's reports", s.report)
}

func (s *Suite) report(ran ginkgo.Report) {
	if ran.SuiteConfig.DryRun {
		return
	}
	results := specs.Results(ran)
	if len(results) == 0 {
		ginkgo.Fail("no spec was run, so nothing is known of the upgrade")
	}
	r := report.Build(s.Upgrades, results)
	// An interrupted suite has skipped specs that nobody left out.
	for _, reason := range ran.SpecialSuiteFailureReasons {
		r.Lack("the suite did not end well: " + reason)
	}
	var saveErr error
	if s.artifactDir != "" {
		_, saveErr = r.Save(s.artifactDir, report.Formats{})
	}
	if err := errors.Join(saveErr, r.WriteText(os.Stdout, report.TextStyle{})); err != nil {
		ginkgo.Fail("writing the reports: " + err.Error())
	}
	// Evidence may be missing although no spec that was run needed it.
	if ran.SuiteSucceeded && r.Verdict != check.Pass {
		ginkgo.Fail("the verdict is " + string(r.Verdict) + ": " + strings.Join(r.Missing, "; "))
	}
}
