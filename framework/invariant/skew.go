package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// versionsAreWithinSkew holds when, in the end, no component is further from another than Kubernetes supports.
var versionsAreWithinSkew = check.Check{
	Name:    "[sig-cluster-lifecycle] Component versions are within the skew policy",
	Labels:  []string{"version", "skew"},
	Applies: isPlain,
	Body:    checkSkew,
}

func checkSkew(t *check.T, u *check.Upgrade) {
	needLeftState(t, u, kinds.Node)
	instances := components.Instances(u.Timeline)
	if len(instances) == 0 {
		t.Skip("no component's version is known")
	}
	needWholeHop(t, u)
	for _, skew := range components.Skews(instances) {
		skewed := symptom.VersionsSkewed.Of(skew.Ref()).With(skew.Label()).During(now(u))
		t.Part(func(t *check.T) {
			t.Must(skewed).Expect(skew.Behind()).To(And(BeNumerically(">=", 0), BeNumerically("<=", skew.Limit)), "%s", skew)
		})
	}
	t.Passed("the versions of %s are supported together", words.Count(len(instances), "component"))
}
