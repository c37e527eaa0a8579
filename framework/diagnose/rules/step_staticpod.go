package rules

import (
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

var staticPodOnDownNode = Rule{Explains: Kinds{symptom.StaticPodUnready}, Look: askIfStaticPodsNodeIsDown}

func askIfStaticPodsNodeIsDown(v View, s Symptom) []Finding {
	node := facts.Pod(v, s.Subject).Spec.NodeName
	return diagnose.Found(Finding{Next: []Symptom{nodeMayBeDown.Of(ref.Node(node))}, Victims: []ref.Object{s.Subject}})
}

// dependencies has what each component cannot run without.
var dependencies = map[string]string{
	components.APIServer:         components.Etcd,
	components.ControllerManager: components.APIServer,
	components.Scheduler:         components.APIServer,
}

var staticPodLacksDependency = Rule{Explains: Kinds{symptom.StaticPodUnready}, Look: findFailingDependency}

func findFailingDependency(v View, s Symptom) (findings []Finding) {
	pod := facts.Pod(v, s.Subject)
	needed, hasOne := dependencies[components.Of(pod)]
	if !hasOne || messages.AboutOwnFlags(facts.StateOf(v, pod).Brief) {
		return nil
	}
	for _, dependency := range facts.FailingOnSameNode(v, needed, pod) {
		findings = append(findings, Finding{
			Since: facts.FailingSince(v, dependency), VictimSince: facts.FailingSince(v, pod),
			Next:    []Symptom{symptom.StaticPodUnready.Of(ref.Pod(dependency))},
			Victims: []ref.Object{s.Subject},
			Logs:    diagnose.LogsOf(pod),
		})
	}
	return findings
}

var componentHasNoReadyPod = Rule{Explains: Kinds{componentDown}, Look: findDownComponent}

func findDownComponent(v View, s Symptom) (findings []Finding) {
	component := s.Detail
	if slices.ContainsFunc(components.Pods(v.Timeline, component, v.Now), timeline.PodReady) {
		return nil
	}
	for _, trouble := range v.Upgrade.Troubles {
		down := trouble.Last()
		if trouble.Kind == components.StaticPod && strings.HasPrefix(trouble.Name, component+"-") && down.Contains(v.Now) {
			unready := symptom.StaticPodUnready.Of(ref.PodNamed(components.Namespace, trouble.Name)).During(down)
			findings = append(findings, Finding{Since: down.From, Next: []Symptom{unready}})
		}
	}
	return findings
}
