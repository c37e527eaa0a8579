package invariant

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/measure"
)

func TestSeveralReasonsLiftOnlyIfEachDoes(t *testing.T) {
	type condition = configv1.ClusterOperatorStatusCondition
	several := condition{Type: "Upgradeable", Status: "False", Reason: "MultipleReasons"}
	gate := condition{Type: "UpgradeableAdminAckRequired", Status: "False", Reason: "AdminAckRequired"}
	leftOver := condition{Type: "UpgradeableUpgradeInProgress", Status: "False", Reason: "UpdateInProgress"}
	operator := condition{Type: "UpgradeableClusterOperators", Status: "False", Reason: "DegradedPool"}
	for name, c := range map[string]struct {
		parts      []condition
		acks, want bool
	}{
		"a gate that is to be acknowledged": {[]condition{gate, leftOver}, true, true},
		"a gate that is not":                {[]condition{gate, leftOver}, false, false},
		"an operator beside it":             {[]condition{gate, operator}, true, false},
		"reasons that are not shown":        {nil, true, false},
	} {
		cv := &configv1.ClusterVersion{Status: configv1.ClusterVersionStatus{Conditions: append(c.parts, several)}}
		if got := willLift(&check.Upgrade{Plan: &measure.Plan{AcksGates: c.acks}}, cv, several); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
