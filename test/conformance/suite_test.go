package conformance

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

func TestEverySpecRunsWhateverBecomesOfTheOthers(t *testing.T) {
	outcomes := []invariant.Outcome{invariant.Fail, "panic", invariant.Skip, invariant.Inconclusive, invariant.Warn, invariant.Pass}
	checks, err := Suite{func() {
		Context("", func() {
			for _, outcome := range outcomes {
				It(string(outcome), func() {
					Expect(outcome).To(reported(func(o invariant.Outcome) invariant.Result {
						if o == "panic" {
							panic("a rule is broken")
						}
						return invariant.Result{Outcome: o}
					}))
				})
			}
		})
	}}.Run("")
	if err != nil || len(checks) != len(outcomes) {
		t.Fatalf("got %v, %v", checks, err)
	}
	for i, check := range checks {
		if want := outcomes[i]; want != "panic" && check.Outcome != want {
			t.Errorf("%s came out as %s", want, check.Outcome)
		}
	}
	if broken := checks[1]; broken.Outcome != invariant.Inconclusive || !strings.Contains(broken.Message, "a rule is broken") {
		t.Errorf("a panic came out as %+v", broken)
	}
}
