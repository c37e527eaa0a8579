package rules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
	"github.com/upgradecheck/upgradecheck/monitors/release"
)

var releaseFails = Rule{Explains: Kinds{symptom.ReleaseFails}, Look: describeFailingRelease}

func describeFailingRelease(v View, s Symptom) []Finding {
	failing, _ := facts.CVOFailing(v)
	condition := facts.Describe(failing)
	unknown := v.Unknown(s.Subject, "the cluster-version operator cannot apply its release: "+words.Excerpt(failing.Message), "its log: "+v.CLI.CVOLog(),
		v.Link(v.CLI.Get(s.Subject), condition, "ClusterVersion reports %s", condition))
	unknown.Logs = facts.CVOLogs(v)
	return diagnose.Found(Finding{Next: []Symptom{releaseNotApplied.Of(s.Subject)}, Cause: unknown})
}

// releaseWaitsForWorkload follows a Deployment that ClusterVersion names.
var releaseWaitsForWorkload = Rule{Explains: Kinds{releaseNotApplied}, Look: findAwaitedWorkload}

func findAwaitedWorkload(v View, s Symptom) []Finding {
	failing, since := facts.CVOFailing(v)
	deployment, named := messages.AwaitedDeployment(failing.Message)
	if !named || !release.AboutWorkload(failing) {
		return nil
	}
	workload := ref.Workload(deployment.Namespace, "Deployment/"+deployment.Name)
	condition := facts.Describe(failing)
	finding := Finding{Since: since, Links: []Link{v.Link(v.CLI.Get(s.Subject), condition, "ClusterVersion reports %s", condition)}}
	// While the upgrade goes on, an operator's own pods are asked about through the operator.
	if operators.OwnerOf(deployment.Namespace, deployment.Name) == "" || !facts.Applying(v) {
		finding.Next = []Symptom{workloadUnavailable.Of(workload), podsNotCreated.Of(workload)}
	}
	finding.Next = append(finding.Next, writeRefused.Of(workload).With(failing.Message).During(timeline.Span{From: since, To: v.Now, Open: true}))
	return diagnose.Found(finding)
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
