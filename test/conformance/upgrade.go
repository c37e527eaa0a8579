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
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// owners are the groups that upstream gives each kind of backend.
var owners = map[recording.Role]string{"": "sig-api-machinery", recording.RoleAPI: "sig-api-machinery", recording.RoleRoute: "sig-network-edge", recording.RoleURL: "sig-network-edge"}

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
		name := fmt.Sprintf("[%s] disruption/%s connection/%s should be available throughout the test", owners[backend.Role], backend.Name, backend.Connection)
		It(name, Label("disruption"), func() {
			Expect(backend).To(reported(invariant.StayAvailable(budgets.ForBackend(backend.Name))))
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

	It("[sig-architecture] platform containers should not restart excessively", Label("restarts"), func() {
		Expect(upgrade).To(reported(invariant.RestartLessThan(budgets.Restarts)))
	})

	It("[sig-arch] events should not repeat pathologically", Label("events"), func() {
		Expect(upgrade).To(reported(invariant.RepeatEventsLessThan(budgets.EventRepeats)))
	})

	It("[sig-instrumentation] No unexpected alert fires during or after the upgrade", Label("alerts"), func() {
		Expect(upgrade).To(reported(invariant.FireOnly(c.Alerts)))
	})

	if upgrade.Canaries.Made != nil {
		It("[sig-apps] Canary Deployment never drops below its disruption budget", Label("canary"), func() {
			Expect(upgrade).To(reported(invariant.KeepCanaryBudget()))
		})

		for _, kind := range invariant.CanaryKinds() {
			It("[sig-apps] Canary "+kind+" comes through unchanged", Label("canary"), func() {
				Expect(upgrade).To(reported(invariant.KeepCanary(kind)))
			})
		}
	}

	if upgrade.Plain {
		It("[sig-node] Nodes are ready and schedulable after upgrade", Label("node", "settle"), func() {
			Expect(upgrade).To(reported(invariant.LeaveNodesUsable()))
		})

		It("[sig-cluster-lifecycle] Control plane is healthy after upgrade", Label("health", "settle"), func() {
			Expect(upgrade).To(reported(invariant.LeaveControlPlaneHealthy()))
		})

		It("[sig-cluster-lifecycle] Component versions are within the skew policy", Label("version", "skew"), func() {
			Expect(upgrade).To(reported(invariant.StayWithinSkew()))
		})

		It("[sig-cluster-lifecycle] Upgrade changes a version", Label("version"), func() {
			Expect(upgrade).To(reported(invariant.ChangeAVersion()))
		})
	}

	if upgrade.Command {
		It("[sig-cluster-lifecycle] Upgrade command succeeds", Label("completion", "command"), func() {
			Expect(upgrade).To(reported(invariant.HaveCommandSucceed()))
		})
	}

	if upgrade.ExpectVersion != "" {
		It("[sig-cluster-lifecycle] API servers and kubelets reach the expected version", Label("completion", "version"), func() {
			Expect(upgrade).To(reported(invariant.ReachVersion()))
		})
	}

	for _, fault := range upgrade.Faults {
		It("[sig-cluster-lifecycle] Cluster recovers from fault/"+fault.Kind, Label("fault"), func() {
			Expect(fault).To(reported(invariant.RecoverWithin(budgets.Recovery)))
		})
	}
}
