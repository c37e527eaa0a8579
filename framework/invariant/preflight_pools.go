package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// poolsWork holds when no pool is Degraded or paused. A paused pool only warns, unless ClusterVersion waits for it.
var poolsWork = check.Check{
	Name:   "[preflight] Machine config pools are not paused or degraded",
	Labels: []string{"preflight", "pool"},
	Body: func(t *check.T, u *check.Upgrade) {
		t.Needs(kinds.MachineConfigPool)
		for _, pool := range timeline.At(u.Timeline.End, u.Timeline.Pools.In("")) {
			behind := symptom.PoolBehind.Of(ref.Pool(pool.Name)).During(now(u))
			t.Must(behind).Expect(drain.Degraded(pool)).To(BeFalse(), "pool %s is Degraded", pool.Name)
			t.Must(behind).Expect(drain.MaxUnavailableIsInvalid(pool)).To(BeFalse(), "the maxUnavailable of pool %s is invalid, so no node would start", pool.Name)
			if drain.Required(pool) {
				t.Must(behind).Expect(drain.Paused(pool)).To(BeFalse(), "pool %s is paused, and an upgrade waits for it", pool.Name)
			}
			t.Should(behind).Expect(drain.Paused(pool)).To(BeFalse(), "pool %s is paused, and would stay on the old release", pool.Name)
		}
		checkEveryNodeHasAPool(t, u)
		t.Passed("no pool is paused or Degraded")
	},
}
