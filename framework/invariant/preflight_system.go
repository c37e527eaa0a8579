package invariant

import (
	"slices"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// kubeSystemIsHealthy holds when the control plane of a plain cluster works. An add-on that does not only warns.
var kubeSystemIsHealthy = check.Check{
	Name:    "[preflight] The control plane and kube-system are healthy",
	Labels:  []string{"preflight", "health"},
	Applies: isPlain,
	Body:    checkSystemBefore,
}

func checkSystemBefore(t *check.T, u *check.Upgrade) {
	recorded := u.Timeline
	needMonitors(t, u, "components")
	if len(recorded.Pods.In(components.Namespace)) == 0 {
		t.Skip("the pods of kube-system were not collected")
	}
	for _, trouble := range u.Troubles {
		if !trouble.Last().Open {
			continue
		}
		overdue := trouble.Last().Length() >= u.Config.Budgets.Settle.Duration
		switch trouble.Kind {
		case components.StaticPod:
			checkStaticPodBefore(t, u, trouble, overdue)
		case components.AddOn:
			unready := symptom.AddOnUnready.Of(ref.Workload(components.Namespace, trouble.Name)).During(trouble.Ongoing())
			pods := components.AwaitedPods(recorded, trouble.Name, recorded.End)
			workload := recorded.Workloads.Series(components.Namespace, trouble.Name).At(recorded.End)
			t.Should(unready).Expect(overdue || slices.ContainsFunc(pods, components.Failed)).To(BeFalse(), "%s", describeAddOn(unready.Subject, workload, pods))
		}
	}
	t.Passed("no static pod or workload of kube-system fails")
}

func checkStaticPodBefore(t *check.T, u *check.Upgrade, trouble components.Trouble, overdue bool) {
	unready := symptom.StaticPodUnready.Of(ref.PodNamed(components.Namespace, trouble.Name)).During(trouble.Ongoing())
	pod := u.Timeline.Pods.Series(components.Namespace, trouble.Name).At(u.Timeline.End)
	// With no stale Lease either, the dump may only have left it out.
	if pod == nil && !overdue {
		return
	}
	broken := overdue || (pod != nil && components.Failing(pod, u.Timeline.End))
	assert := t.Should
	if broken && (pod == nil || slices.Contains(components.ControlPlane(), components.Of(pod))) {
		assert = t.Must
	}
	assert(unready).Expect(trouble.Last().Open).To(BeFalse(), "static pod %s is not ready", unready.Subject)
}
