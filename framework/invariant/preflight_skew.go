package invariant

import (
	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/target"
)

// nodesSuitTarget holds when no hop would put components further apart than is supported, or give a node a kubelet that cannot start there.
var nodesSuitTarget = check.Check{
	Name:   "[preflight] Components and nodes suit the target",
	Labels: []string{"preflight", "target", "skew"},
	Body:   checkSkewAtTarget,
}

// needsCgroupV2 is the first minor version whose kubelet, by default, does not start on cgroup v1.
const needsCgroupV2 = 35

func checkSkewAtTarget(t *check.T, u *check.Upgrade) {
	m := needTarget(t, u)
	t.Needs(kinds.Node)
	for _, skew := range m.Skews {
		skewed := symptom.TargetSkews.Of(skew.Subject)
		if skew.Inferred {
			t.Assume().Expect(skew).To(BeZero(), "%s; but the API server's version is not in the evidence, so run preflight on the cluster itself", skew.Text)
			continue
		}
		forTarget(t, u, skewed).Expect(skew).To(BeZero(), "%s", skew.Text)
	}
	if u.Plain && m.From.Kubernetes < needsCgroupV2 && m.Last().Kubernetes >= needsCgroupV2 {
		for _, node := range target.OnCgroupV1(u.Timeline) {
			forTarget(t, u, symptom.TargetNeedsCgroupV2.Of(ref.Node(node))).Expect(node).To(BeEmpty(), "%s uses cgroup v1", node)
		}
	}
	t.Passed("the way from %s to %s is within the version skew policy", m.From.Name, m.Last().Name)
}
