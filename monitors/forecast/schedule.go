package forecast

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Unfit says why a pod fits no node.
type Unfit struct {
	// Text counts the nodes by their reasons.
	Text string
	// Volume is set if it is only its volumes that keep it from some node.
	Volume bool
}

// refusal says why a node cannot take a pod now, or is "". The limits are the pod's spreadLimits.
func (p *play) refusal(own *pod, n *node, limits []int) string {
	if why := own.lastingRefusal(n); why != "" {
		return why
	}
	if short := own.shortOf(n, nil); short >= 0 {
		return p.shortages[short]
	}
	return own.neighboursRefusal(n, limits)
}

// lastingRefusal has the reasons that no preemption can remove.
func (own *pod) lastingRefusal(n *node) string {
	switch {
	case n.cordoned && !own.toleratesCordon:
		return "cordoned"
	case n.closed:
		return "not ready"
	case own.fate == returns && n != own.home:
		return "not its own"
	}
	if failed := own.neverOn(n); failed != nil {
		return failed.refusal
	}
	return ""
}

func (own *pod) neighboursRefusal(n *node, limits []int) string {
	switch {
	case n.uncollected:
	case len(own.ports) > 0 && slices.ContainsFunc(n.pods, own.sharesPort):
		return "with its host port in use"
	case own.clashes(n):
		return "ruled out by anti-affinity"
	case own.lacksCompany(n):
		return "ruled out by its pod affinity"
	case own.skews(n, limits):
		return "ruled out by its topology spread"
	}
	return ""
}

// shortOf is the resource that a node has too little of, or -1. If used is set, it replaces the node's own.
func (own *pod) shortOf(n *node, used []int64) int {
	if n.capacity == nil {
		return -1
	}
	if used == nil {
		used = n.used
	}
	for i, amount := range own.requests {
		unstated := i == podCount && n.capacity[i] == 0
		if amount > 0 && used[i]+amount > n.capacity[i] && !unstated {
			return i
		}
	}
	return -1
}

func (own *pod) sharesPort(other *pod) bool {
	anyAddress := func(port corev1.ContainerPort) bool { return port.HostIP == "" || port.HostIP == "0.0.0.0" }
	for _, a := range own.ports {
		for _, b := range other.ports {
			sameProtocol := cmp.Or(a.Protocol, corev1.ProtocolTCP) == cmp.Or(b.Protocol, corev1.ProtocolTCP)
			sameAddress := anyAddress(a) || anyAddress(b) || a.HostIP == b.HostIP
			if a.HostPort != 0 && a.HostPort == b.HostPort && sameProtocol && sameAddress {
				return true
			}
		}
	}
	return false
}

// enoughNodes is how many that fit are compared. The scheduler too stops looking in a large cluster.
const enoughNodes = 16

// pick is the node that a pod would get, or nil.
func (p *play) pick(own *pod) (best *node) {
	if own.spec.NodeName != "" {
		return p.nodeNamed[own.spec.NodeName] // the scheduler is not asked, so a cordon does not count
	}
	limits := p.spreadLimits(own)
	var bestScore float64
	found := 0
	// The node that came back last is the emptiest, so the search begins there.
	for i := 0; i < len(p.nodes) && found < enoughNodes; i++ {
		n := p.nodes[(p.lastBack+i)%len(p.nodes)]
		if p.refusal(own, n, limits) != "" {
			continue
		}
		found++
		if score := p.score(own, n); best == nil || score > bestScore {
			best = n
			bestScore = score
		}
	}
	return best
}

// score imitates the scheduler's default plugins, in its own points: it likes free resources in balance, and dislikes siblings.
func (p *play) score(own *pod, n *node) (score float64) {
	const perSibling, unwelcome, ofChance = 80, 300, 30
	if n.capacity != nil {
		cpuShare := float64(n.used[cpu]+own.requests[cpu]) / float64(max(n.capacity[cpu], 1))
		memoryShare := float64(n.used[memory]+own.requests[memory]) / float64(max(n.capacity[memory], 1))
		score -= 50 * (cpuShare + memoryShare + math.Abs(cpuShare-memoryShare))
	}
	for _, other := range n.pods {
		if other.family == own.family {
			score -= perSibling
		}
	}
	if slices.ContainsFunc(n.Spec.Taints, func(taint corev1.Taint) bool { return taint.Effect == corev1.TaintEffectPreferNoSchedule }) {
		score -= unwelcome
	}
	if p.chance != nil {
		score += ofChance * p.chance.Float64()
	}
	return score
}

// preempt makes room for a pod by removing pods of a lower priority, which their PDBs cannot prevent. It returns the node, or nil.
func (p *play) preempt(own *pod) *node {
	if own.spec.PreemptionPolicy != nil || own.priority <= p.lowestPriority {
		return nil
	}
	limits := p.spreadLimits(own)
	for _, n := range p.nodes {
		if own.lastingRefusal(n) != "" || own.neighboursRefusal(n, limits) != "" {
			continue
		}
		victims := own.victimsOn(n)
		for _, victim := range victims {
			victim.unbind()
			p.await(victim)
			p.preempted = true
		}
		if len(victims) > 0 {
			return n
		}
	}
	return nil
}

// victimsOn lists the pods of the lowest priorities whose going leaves room, or is empty if even all would not.
func (own *pod) victimsOn(n *node) (victims []*pod) {
	used := slices.Clone(n.used)
	for _, other := range slices.SortedStableFunc(slices.Values(n.pods), func(a, b *pod) int { return cmp.Compare(a.priority, b.priority) }) {
		if other.priority >= own.priority || other.fate == stays {
			continue
		}
		victims = append(victims, other)
		for i, amount := range other.requests {
			used[i] -= amount
		}
		if own.shortOf(n, used) < 0 {
			return victims
		}
	}
	return nil
}

// unfit explains why pick finds no node.
func (p *play) unfit(own *pod) (unfit Unfit) {
	limits := p.spreadLimits(own)
	nodesBy := map[string][]string{}
	for _, n := range p.nodes {
		if n.exists() {
			why := p.refusal(own, n, limits)
			nodesBy[why] = append(nodesBy[why], n.Name)
		}
	}
	var parts []string
	for _, why := range slices.Sorted(maps.Keys(nodesBy)) {
		nodes := words.Count(len(nodesBy[why]), "node")
		if len(nodesBy[why]) <= 2 {
			nodes = words.List(nodesBy[why])
		}
		parts = append(parts, nodes+": "+why)
	}
	return Unfit{Text: strings.Join(parts, "; "), Volume: len(nodesBy[refusedByVolume]) > 0}
}
