package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

var releaseFails = Rule{Explains: Kinds{symptom.ReleaseFails}, Look: describeFailingRelease}

func describeFailingRelease(v View, s Symptom) []Finding {
	failing, _ := facts.CVOFailing(v)
	next := []Symptom{releaseNotApplied.Of(s.Subject)}
	if deployment, named := messages.AwaitedDeployment(failing.Message); named && release.AboutWorkload(failing) {
		workload := ref.Workload(deployment.Namespace, "Deployment/"+deployment.Name)
		next = append(next, workloadUnavailable.Of(workload), podsNotCreated.Of(workload))
	}
	condition := facts.Describe(failing)
	unknown := v.Unknown(s.Subject, "the cluster-version operator cannot apply its release: "+words.Excerpt(failing.Message), "its log: "+v.CLI.CVOLog(),
		v.Link(v.CLI.Get(s.Subject), condition, "ClusterVersion reports %s", condition))
	unknown.Logs = facts.CVOLogs(v)
	return diagnose.Found(Finding{Next: next, Cause: unknown})
}

// controllerIsAwaited asks about the machine-config controller, which alone picks, cordons and drains nodes.
var controllerIsAwaited = Rule{Explains: Kinds{drainHeldUp, poolHeldUp}, Look: findAbsentController}

func findAbsentController(v View, _ Symptom) []Finding {
	controller := ref.Workload(advice.MachineConfigNamespace, "Deployment/machine-config-controller")
	if slices.ContainsFunc(facts.PodsOf(v, controller), func(pod *corev1.Pod) bool { return facts.FailingSince(v, pod).IsZero() }) {
		return nil
	}
	link := v.Link(v.CLI.Get(controller), "it has no ready pod", "The machine-config controller is down, so nothing picks, cordons or drains a node.")
	return diagnose.Found(Finding{Links: []Link{link}, Next: []Symptom{workloadUnavailable.Of(controller), podsNotCreated.Of(controller)}})
}
