package conformance_test

import (
	"flag"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/test/conformance"
)

var options = conformance.AddFlags(flag.CommandLine)

// TestConformance is the suite. With no flags it judges the saved recording of a healthy upgrade.
func TestConformance(t *testing.T) {
	if !options.HasInput() {
		options.Recording = "../scenarios/testdata/healthy.jsonl.xz"
		options.ArtifactDir = t.TempDir()
	}
	RegisterFailHandler(Fail)
	options.Load(t).Specs()
	RunSpecs(t, "Cluster upgrade")
}
