package rules

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/facts"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

var codePoolNoCapacity = Code{
	Name: "PoolNoCapacity", Family: diagnose.NodeFamily, Depth: diagnose.Explains,
	Meaning: "cordoned nodes use up a pool's maxUnavailable, so no node starts",
}

var poolNoCapacity = Rule{Explains: Kinds{symptom.PoolStarved}, Gives: []Code{codePoolNoCapacity}, Look: findSidelinedNodes}

func findSidelinedNodes(v View, s Symptom) (findings []Finding) {
	pool := facts.Pool(v, s.Subject.Name)
	links := []Link{v.Link(v.CLI.Run("get nodes"), "spec.unschedulable and the nodes' conditions",
		"Pool %s may have %s unavailable, and that is used up by nodes that it is not updating.", pool.Name, words.Count(drain.MaxUnavailable(pool), "node"))}
	sidelined := drain.Starved(v.Timeline, pool, v.Now)
	var ready []*corev1.Node
	for _, node := range sidelined {
		if timeline.NodeUnready(node) {
			findings = append(findings, Finding{Links: links, Next: []Symptom{symptom.NodeUnready.Of(ref.Node(node.Name))}})
		} else {
			ready = append(ready, node)
		}
	}
	if len(ready) == 0 {
		return findings
	}
	state := "cordoned"
	if slices.ContainsFunc(sidelined, func(node *corev1.Node) bool { return !node.Spec.Unschedulable }) {
		state = "unavailable"
	}
	return append(findings, Finding{Links: links, Cause: noCapacity(v, s.Subject, ready, state)})
}

const mostNodeRemedies = 3

func noCapacity(v View, pool ref.Object, nodes []*corev1.Node, state string) *Cause {
	cause := &Cause{Code: codePoolNoCapacity, Confidence: diagnose.Confirmed, Subject: pool, Urgency: diagnose.AtOnce}
	var remedies []advice.Remedy
	for _, node := range nodes {
		cause.Affected = append(cause.Affected, ref.Node(node.Name))
		cause.Since = timeline.Latest(cause.Since, v.Nodes.Series("", node.Name).Since(v.Now, drain.Sidelined))
		if node.Spec.Unschedulable {
			remedies = append(remedies, advice.Try(v.CLI.Uncordon(node.Name), "first ask who cordoned it, and why"))
			continue
		}
		cause.Urgency = diagnose.AfterPatience // pressure may lift by itself
		remedies = append(remedies, advice.Try(v.CLI.Run("describe node %s", node.Name), "relieve its disk or network pressure"))
	}
	remedies = remedies[:min(len(remedies), mostNodeRemedies)]
	remedies = append(remedies, advice.Try("raise the pool's maxUnavailable", "risk: more nodes are down at once; never for the control plane"))
	cause.Summary = fmt.Sprintf("%s node %s leaves pool %s no room to update", state, words.List(ref.Names(cause.Affected)), pool.Name)
	cause.Remedy = advice.Lines(remedies...)
	return cause
}
