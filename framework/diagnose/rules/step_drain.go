package rules

import (
	"fmt"
	"slices"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

var drainInPool = Rule{Explains: Kinds{symptom.DrainSlow}, Look: placeDrainInPool}

func placeDrainInPool(v View, s Symptom) []Finding {
	finding := Finding{Next: []Symptom{drainHeldUp.Of(s.Subject)}, Also: []Symptom{laterDrains.Of(ref.Version())}}
	if pool := facts.PoolOf(v, s.Subject.Name); pool != nil {
		finding.Links = []Link{facts.PoolLink(v, pool)}
	}
	return diagnose.Found(finding)
}

// drainOfDownNode comes before the rules of the drain's pods, since with no kubelet no pod ever finishes terminating.
var drainOfDownNode = Rule{Explains: Kinds{drainHeldUp}, Look: askIfDrainedNodeIsDown}

func askIfDrainedNodeIsDown(_ View, s Symptom) []Finding {
	return diagnose.Ask(nodeMayBeDown.Of(s.Subject))
}

var drainWaits = Rule{Explains: Kinds{drainHeldUp}, Look: describeDrain}

func describeDrain(v View, s Symptom) []Finding {
	node := s.Subject.Name
	finding := Finding{Next: []Symptom{podsRemain.Of(s.Subject), drainUnexplained.Of(s.Subject)}, Logs: facts.DrainerLogs(v, node)}
	since := v.Nodes.Series("", node).Since(v.Now, drain.Draining)
	if since.IsZero() {
		return diagnose.Found(finding)
	}
	statement := fmt.Sprintf("Node %s has been draining for %s.", node, v.Age(since))
	if v.Snapshot() && since.Equal(v.Now) {
		statement = fmt.Sprintf("Node %s is draining; the snapshot does not show since when.", node)
	}
	finding.Links = []Link{v.Link(v.CLI.Get(s.Subject), "it is cordoned, and its drain has not ended", "%s", statement)}
	return diagnose.Found(finding)
}

// drainWaitsForPods asks about every pod that is left, from its objects and else from the drain's log.
var drainWaitsForPods = Rule{Explains: Kinds{podsRemain}, Look: findRemainingPods}

func findRemainingPods(v View, s Symptom) (findings []Finding) {
	node := s.Subject.Name
	blocks := func(next ...Symptom) Finding {
		return Finding{Next: next, Consequence: ", which blocks the drain of " + node, Affected: []ref.Object{s.Subject}}
	}
	logged := loggedSymptoms(v, node)
	for _, pod := range drain.Remaining(v.Timeline, node, v.Now) {
		finding := blocks(podSymptom(v, pod.Pod))
		if i := slices.IndexFunc(logged, func(l Symptom) bool { return l.Subject == ref.Pod(pod.Pod) }); i >= 0 {
			finding.Next = append(finding.Next, logged[i])
			logged = slices.Delete(logged, i, i+1)
		}
		findings = append(findings, finding)
	}
	for _, onlyLogged := range logged {
		findings = append(findings, blocks(onlyLogged))
	}
	return findings
}

func podSymptom(v View, pod *corev1.Pod) Symptom {
	if pod.DeletionTimestamp != nil {
		return podTerminating.Of(ref.Pod(pod))
	}
	refusal := facts.DrainerLine(v, pod.Spec.NodeName, func(line string) bool { return messages.EvictionRefused(line, pod.Name) })
	return podNotEvicted.Of(ref.Pod(pod)).With(refusal)
}

// loggedSymptoms leaves out a refusal that the dump's own pods and PDBs would show, since that one has ended.
func loggedSymptoms(v View, node string) (logged []Symptom) {
	if !v.Snapshot() {
		return nil
	}
	for _, e := range facts.LoggedErrors(v, node) {
		pod := ref.PodNamed(e.Namespace, e.Pod)
		collected := v.HasAllIn(kinds.PodDisruptionBudget, e.Namespace) && facts.SawPodsOf(v, e.Namespace)
		if e.Evicted {
			logged = append(logged, terminationLogged.Of(pod).With(words.Excerpt(e.Line)))
		} else if !collected {
			logged = append(logged, evictionLogged.Of(pod).With(words.Excerpt(e.Line)))
		}
	}
	return logged
}

// laterDrainsWouldWait finds what is sure to block the nodes that have yet to be drained, so that nobody finds them one by one.
var laterDrainsWouldWait = Rule{Explains: Kinds{laterDrains}, Look: findUpcomingBlockers}

func findUpcomingBlockers(v View, _ Symptom) (findings []Finding) {
	if !v.Span.Open {
		return nil
	}
	for _, pod := range diagnose.Cached(v, "pods held for good", func() []*corev1.Pod { return heldForGood(v) }) {
		node := pod.Spec.NodeName
		findings = append(findings, Finding{
			Next: []Symptom{podHeld.Of(ref.Pod(pod))}, Upcoming: true,
			Consequence: ", which would block the drain of " + node, Affected: []ref.Object{ref.Node(node)},
		})
	}
	return findings
}

func heldForGood(v View) (pods []*corev1.Pod) {
	poolOf := drain.PoolFinder(v.Timeline, v.Now)
	for _, node := range timeline.At(v.Now, v.Nodes.In("")) {
		if !awaitsDrain(node, poolOf(node)) {
			continue
		}
		for _, pod := range drain.MaybeHeld(v.Timeline, node.Name, v.Now) {
			hold := pod.Hold(v.Timeline, v.Now)
			if hold == drain.Overlapping || (hold == drain.Impossible && facts.LiftOf(v, pod.Budgets[0], pod.Pod).Answer == owners.No) {
				pods = append(pods, pod.Pod)
			}
		}
	}
	return pods
}

func awaitsDrain(node *corev1.Node, pool *mcfgv1.MachineConfigPool) bool {
	if pool == nil || pool.Spec.Paused {
		return false
	}
	return !drain.Updating(node) && drain.Annotation(node, "currentConfig") != pool.Spec.Configuration.Name
}
