package forecast

import (
	"cmp"
	"math"
	"slices"

	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

func (p *play) certaintyOf(own *pod, block Block) Certainty {
	switch block.Reason {
	case Held:
		return p.certaintyOfHold(own)
	case CannotMigrate:
		return certainIf(own.vm.Strategy != "")
	case NoRoom:
		if p.autoscalerMayHelp(p.podNamed[ref.Pod(block.Peer)], own.node) {
			return Possible
		}
		if block.Peer == own.Pod {
			return certainIf(p.t.HasAll(kinds.Node) && !p.mayRunElsewhere(own, own.node))
		}
		return certainIf(p.mostElsewhere(own.budgets[0], own.node) < own.budgets[0].desired)
	case PeerLost:
		return certainIf(p.mostElsewhere(own.budgets[0], own.node) < own.budgets[0].desired)
	}
	return Expected
}

func certainIf(proven bool) Certainty {
	if proven {
		return Certain
	}
	return Expected
}

func (p *play) certaintyOfHold(own *pod) Certainty {
	if len(own.budgets) > 1 {
		return Certain
	}
	b := own.budgets[0]
	held := drain.Pod{Pod: own.Pod, Budgets: []*policyv1.PodDisruptionBudget{b.PodDisruptionBudget}}
	if held.Hold(p.t, p.now) == drain.Impossible {
		return certainIf(b.owner.Lift(p.t, own.Pod, p.now).Answer == owners.No)
	}
	// The PDB misses a pod. That may heal before the upgrade, or by its own eviction.
	for _, peer := range b.pods {
		longUnready := p.now.Sub(components.UnreadySince(peer.Pod)) >= p.Patience
		if !peer.sound && (longUnready || components.Failing(peer.Pod, p.now)) {
			return Expected
		}
	}
	if workload := p.t.Workloads.Series(own.Namespace, timeline.WorkloadOf(own.Pod)).At(p.now); workload != nil && workload.CreateFailure != "" {
		return Expected
	}
	return Possible
}

// autoscalerMayHelp says whether one runs, and another node like this one would take a pod.
func (p *play) autoscalerMayHelp(own *pod, like *node) bool {
	return p.elastic && own.mayEverUse(&node{Node: copyOf(like.Node)})
}

// mostElsewhere is a number that the PDB's pods outside a node never exceed, in any order and with any placement.
// The node's last pod of the PDB can leave only once desiredHealthy others run elsewhere, so a lower number proves a block.
func (p *play) mostElsewhere(b *budget, n *node) int {
	// Preemption removes pods whatever their PDB says, and a custom owner may move them.
	if p.preempted || b.owner.Exists() || !p.t.HasAll(kinds.Node) {
		return math.MaxInt
	}
	movable := 0
	for _, own := range b.pods {
		if (own.home != nil && own.home != n) || p.mayRunElsewhere(own, n) {
			movable++
		}
	}
	room := 0
	for _, other := range p.nodes {
		if other != n && room < movable {
			room += b.roomOn(other)
		}
	}
	return min(movable, room) + b.unseen
}

func (p *play) mayRunElsewhere(own *pod, n *node) bool {
	return slices.ContainsFunc(p.nodes, func(other *node) bool { return other != n && own.mayEverUse(other) })
}

// roomOn is the most pods of the PDB that a node could hold, if all others that can leave it did.
func (b *budget) roomOn(n *node) int {
	var candidates []*pod
	atHome := 0
	for _, own := range b.pods {
		if own.home == n {
			atHome++
		}
		if own.home == n || own.mayEverUse(n) {
			candidates = append(candidates, own)
		}
	}
	if len(candidates) == 0 {
		return 0
	}
	room := len(candidates)
	if onePerNode(candidates, n) {
		room = 1
	}
	for i := range n.capacity {
		least := slices.MinFunc(candidates, func(a, b *pod) int { return cmp.Compare(a.requests[i], b.requests[i]) }).requests[i]
		if least > 0 && i != podCount {
			room = min(room, int(max(0, n.capacity[i]-b.fixedOn(n, i))/least))
		}
	}
	return max(room, atHome)
}

// fixedOn is how much of a resource is used by pods that never leave a node, and that the PDB's cannot preempt.
func (b *budget) fixedOn(n *node, resource int) (used int64) {
	highest := slices.MaxFunc(b.pods, func(a, b *pod) int { return cmp.Compare(a.priority, b.priority) }).priority
	for _, other := range n.pods {
		if other.fate == stays && other.priority >= highest && !slices.Contains(other.budgets, b) {
			used += other.requests[resource]
		}
	}
	return used
}

// onePerNode says whether all of some pods rule each other out on a node, by one host port or one anti-affinity.
func onePerNode(pods []*pod, n *node) bool {
	first := pods[0]
	otherPorts := func(own *pod) bool { return !slices.Equal(own.ports, first.ports) }
	if len(first.ports) > 0 && !slices.ContainsFunc(pods, otherPorts) {
		return true
	}
	return slices.ContainsFunc(first.avoids, func(g *group) bool {
		exempt := func(own *pod) bool { return !slices.Contains(own.avoids, g) || !slices.Contains(own.memberOf, g) }
		return g.domainOf[n.index] >= 0 && !slices.ContainsFunc(pods, exempt)
	})
}
