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
	Meaning: "a pool can start no node: those that remain are cordoned or use up its maxUnavailable, or that is invalid",
}

var poolNoCapacity = Rule{Explains: Kinds{symptom.PoolStarved}, Gives: []Code{codePoolNoCapacity}, Look: findSidelinedNodes}

func findSidelinedNodes(v View, s Symptom) (findings []Finding) {
	pool := facts.Pool(v, s.Subject.Name)
	sidelined := drain.Starved(v.Timeline, pool, v.Now)
	hasRoom := len(sidelined) < drain.MaxUnavailable(pool)
	if len(sidelined) == 0 && v.Upgrade.Plan != nil {
		sidelined = slices.DeleteFunc(drain.Members(v.Timeline, pool.Name, v.Now), func(node *corev1.Node) bool { return !drain.Sidelined(node) })
	}
	statement := fmt.Sprintf("Its maxUnavailable is %d, and nodes that are not being updated use that up.", drain.MaxUnavailable(pool))
	if hasRoom {
		statement = "The controller never picks a node that is cordoned, unready or under pressure, and the pool waits for every node."
	}
	links := []Link{v.Link(v.CLI.Run("get nodes"), "spec.unschedulable and the nodes' conditions", "%s", statement)}
	var ready []*corev1.Node
	for _, node := range sidelined {
		if timeline.NodeUnready(node) {
			findings = append(findings, Finding{Links: links, Next: []Symptom{symptom.NodeUnready.Of(ref.Node(node.Name))}})
		} else if _, underPressure := facts.DiskPressure(node); underPressure {
			findings = append(findings, Finding{Links: links, Next: []Symptom{failsOnNode.Of(ref.Node(node.Name))}})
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
	return append(findings, Finding{Links: links, Cause: noCapacity(v, s.Subject, ready, state, hasRoom)})
}

const mostNodeRemedies = 3

func noCapacity(v View, pool ref.Object, nodes []*corev1.Node, state string, hasRoom bool) *Cause {
	cause := &Cause{Code: codePoolNoCapacity, Confidence: diagnose.Confirmed, Subject: pool, Urgency: diagnose.AtOnce}
	var remedies []advice.Remedy
	for _, node := range nodes {
		cause.Affected = append(cause.Affected, ref.Node(node.Name))
		cause.Since = timeline.Latest(cause.Since, v.Nodes.Series("", node.Name).Since(v.Now, drain.Sidelined))
		if node.Spec.Unschedulable {
			remedies = append(remedies, advice.Try(v.CLI.Uncordon(node.Name), "first ask who cordoned it, and why"))
			continue
		}
		cause.Urgency = diagnose.AfterPatience // that may lift by itself
		remedies = append(remedies, advice.Try(v.CLI.Run("describe node %s", node.Name), "shows why its network is unavailable"))
	}
	remedies = remedies[:min(len(remedies), mostNodeRemedies)]
	names := words.List(ref.Names(cause.Affected))
	cause.Summary = fmt.Sprintf("%s node %s keeps pool %s from finishing", state, names, pool.Name)
	if !hasRoom {
		remedies = append(remedies, advice.Try("raise the pool's maxUnavailable", "risk: more nodes are down at once; never for the control plane"))
		cause.Summary = fmt.Sprintf("%s node %s leaves pool %s no room to update", state, names, pool.Name)
	}
	cause.Remedy = advice.Lines(remedies...)
	return cause
}

var poolCannotStart = Rule{Explains: Kinds{poolHeldUp}, Gives: []Code{codePoolNoCapacity}, Look: findInvalidMaxUnavailable}

func findInvalidMaxUnavailable(v View, s Symptom) []Finding {
	pool := facts.Pool(v, s.Subject.Name)
	if !drain.MaxUnavailableIsInvalid(pool) {
		return nil
	}
	value := words.Excerpt(pool.Spec.MaxUnavailable.StrVal)
	return diagnose.Because(&Cause{
		Code: codePoolNoCapacity, Confidence: diagnose.Confirmed, Subject: s.Subject, Urgency: diagnose.AtOnce,
		Since:   v.Pools.Series("", pool.Name).Since(v.Now, drain.MaxUnavailableIsInvalid),
		Summary: fmt.Sprintf("the maxUnavailable of pool %s is the string %q, so the controller starts no node", pool.Name, value),
		Chain:   []Link{v.Link(v.CLI.Get(s.Subject), "spec.maxUnavailable", "Its maxUnavailable has to be a number or a percentage. The API admits %q, and the controller fails on it.", value)},
		Remedy:  advice.Lines(advice.Try(v.CLI.Run("edit machineconfigpool %s", pool.Name), "write maxUnavailable as a number, with no quotes; its nodes then drain and reboot")),
	})
}
