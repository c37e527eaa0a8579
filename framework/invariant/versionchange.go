package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// aVersionChanges warns when no server and no kubelet changed its version. It never fails.
var aVersionChanges = check.Check{
	Name:    "[sig-cluster-lifecycle] Upgrade changes a version",
	Labels:  []string{"version"},
	Applies: isPlain,
	Body:    checkVersionChange,
}

func checkVersionChange(t *check.T, u *check.Upgrade) {
	needWatchedUpgrade(t, u, kinds.Node)
	needMonitors(t, u, "components")
	upgraded := components.KubernetesChanged(u.Components)
	if !upgraded && u.Commanded && !u.Timeline.Command.Succeeded() {
		t.Skip("no version changed, and the upgrade command did not succeed")
	}
	if !t.Should().Expect(upgraded).To(BeTrue(), "no server and no kubelet changed its version") {
		needWholeHop(t, u)
	}
	changed := 0
	for _, c := range u.Components {
		if c.Changed() {
			changed++
		}
	}
	t.Passed("the version of %s changed", words.Count(changed, "component"))
	if changed == 0 {
		t.Passed("nodes on a new version joined")
	}
}
