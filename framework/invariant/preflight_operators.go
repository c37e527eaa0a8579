package invariant

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

var operatorsAreHealthy = check.Check{
	Name:   "[preflight] Operators are available and not degraded",
	Labels: []string{"preflight", "operator", "health"},
	Body: func(t *check.T, u *check.Upgrade) {
		t.Needs(kinds.ClusterOperator)
		all := timeline.At(u.Timeline.End, u.Timeline.Operators.In(""))
		for _, co := range all {
			unhealthy := symptom.OperatorUnsettled.Of(ref.Operator(co.Name)).During(now(u))
			complaints := operators.Complaints(co)
			t.Must(unhealthy).Expect(complaints).To(BeEmpty(), func() string {
				return fmt.Sprintf("%s is %s=%s", co.Name, complaints[0].Type, complaints[0].Status)
			})
		}
		t.Passed("none of %s is unavailable or Degraded", words.Count(len(all), "operator"))
	},
}
