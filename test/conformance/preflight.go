package conformance

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

func describePreflight(cluster invariant.Cluster) {
	It("[preflight] ClusterVersion would accept an upgrade", Label("preflight", "acknowledgement"), func() {
		Expect(cluster).To(reported(invariant.AcceptAnUpgrade()))
	})

	It("[preflight] Operators are available and not degraded", Label("preflight", "operator", "health"), func() {
		Expect(cluster).To(reported(invariant.HaveHealthyOperators()))
	})

	It("[preflight] Nodes are ready and not cordoned", Label("preflight", "node"), func() {
		Expect(cluster).To(reported(invariant.HaveUsableNodes()))
	})

	It("[preflight] Machine config pools are not paused or degraded", Label("preflight", "pool"), func() {
		Expect(cluster).To(reported(invariant.HaveWorkingPools()))
	})

	It("[preflight] Disruption budgets allow every node to drain", Label("preflight", "drain"), func() {
		Expect(cluster).To(reported(invariant.AllowEveryDrain()))
	})
}
