// Package conformance is the specification: what an upgrade, and a cluster
// that is about to be upgraded, promise. The specs decide every result.
//
// A spec's text is its junit name. CI tools key on these, so they never change.
package conformance

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
)

func describeUpgrade(upgrade *invariant.Upgrade, c config.Config) {
	budgets := c.Budgets

	It("[sig-cluster-lifecycle] Cluster version operator acknowledges upgrade", Label("acknowledgement"), func() {
		Expect(upgrade).To(reported(invariant.BeAcknowledgedWithin(budgets.Acknowledgement)))
	})

	It("[sig-cluster-lifecycle] Cluster completes upgrade", Label("completion"), func() {
		Expect(upgrade).To(reported(invariant.Complete()))
	})

	It("[sig-cluster-lifecycle] cluster upgrade should complete in a reasonable time", Label("completion", "duration"), func() {
		Expect(upgrade).To(reported(invariant.CompleteWithin(budgets.Completion)))
	})

	for _, operator := range upgrade.Operators {
		It("Operator upgrade "+operator.Name, Label("operator", "duration"), func() {
			Expect(operator).To(reported(invariant.FinishWithin(budgets.ForOperator(operator.Name))))
		})

		It("[sig-cluster-lifecycle] clusteroperator/"+operator.Name+" stays available and not degraded", Label("operator", "health"), func() {
			Expect(operator).To(reported(invariant.StayHealthy(budgets.Unhealthy, c.Exceptions)))
		})
	}

	It("[sig-cluster-lifecycle] ClusterOperators are available and not degraded after upgrade", Label("operator", "settle"), func() {
		Expect(upgrade).To(reported(invariant.SettleWithin(budgets.Settle)))
	})

	for _, backend := range upgrade.Backends {
		name := fmt.Sprintf("[sig-api-machinery] disruption/%s connection/%s should be available throughout the test", backend.Name, backend.Connection)
		It(name, Label("disruption"), func() {
			Expect(backend).To(reported(invariant.StayAvailable(budgets.Disruption)))
		})
	}

	It("[sig-mco] Node drains are not blocked", Label("drain"), func() {
		Expect(upgrade).To(reported(invariant.DrainWithin(budgets.Drain)))
	})

	It("[sig-mco] Machine config pools complete upgrade", Label("pool"), func() {
		Expect(upgrade).To(reported(invariant.UpdatePoolsWithin(budgets.PoolRound)))
	})

	It("[sig-node] Nodes go unready at most once and only while being updated", Label("node"), func() {
		Expect(upgrade).To(reported(invariant.KeepNodesReady()))
	})

	for _, fault := range upgrade.Faults {
		It("[sig-cluster-lifecycle] Cluster recovers from fault/"+fault.Kind, Label("fault"), func() {
			Expect(fault).To(reported(invariant.RecoverWithin(budgets.Recovery)))
		})
	}
}
