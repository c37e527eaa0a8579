// Package suite is an example of a team's own suite: upgradecheck's specs, and two more.
//
//	go test . -args -recording recording.jsonl -artifact-dir out
package suite

import (
	"flag"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/test/conformance"
)

var options = conformance.AddFlags(flag.CommandLine)

func TestUpgrade(t *testing.T) {
	RegisterFailHandler(Fail)
	suite := options.Load(t)
	suite.Specs(quickDrains)

	// A plain It reaches the junit file and the exit code.
	It("[shop] The cluster has room for the shop", func() {
		Expect(len(suite.Upgrade().Nodes)).To(BeNumerically(">=", 5), "the shop needs five nodes")
	})

	RunSpecs(t, "The shop's upgrade")
}

// A check names a symptom, so its failure also gets a root cause.
var quickDrains = check.Check{
	Name:   "[shop] Every drain ends within the shop's window",
	Labels: []string{"shop"},
	Body: func(t *check.T, u *check.Upgrade) {
		for _, node := range u.Nodes {
			for _, drain := range node.Drains {
				slow := symptom.DrainSlow.Of(ref.Node(node.Name)).During(drain)
				t.Must(slow).Expect(drain.Length()).To(BeNumerically("<", 5*time.Minute), "the drain of %s took too long", node.Name)
			}
		}
		t.Passed("no drain took five minutes")
	},
}
