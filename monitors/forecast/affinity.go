package forecast

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
)

// topology sorts the nodes by the value of one label.
type topology struct {
	// domainOf is indexed as the nodes, and is -1 for one that lacks the label.
	domainOf []int
	domains  int
}

// group is the pods that an affinity term or a spread constraint selects.
type group struct {
	*topology
	// members and avoiders count, in each domain, the pods that it selects and those that must not run beside them.
	members, avoiders []int
	total             int
}

func (g *group) add(counts []int, n *node, change int) {
	if domain := g.domainOf[n.index]; domain >= 0 {
		counts[domain] += change
	}
}

// beside is the count in a node's domain.
func (g *group) beside(counts []int, n *node) int {
	if domain := g.domainOf[n.index]; domain >= 0 {
		return counts[domain]
	}
	return 0
}

// spread is a constraint of a pod's.
type spread struct {
	*group
	corev1.TopologySpreadConstraint
}

func (p *play) topologyOf(label string) *topology {
	if p.topologies[label] != nil {
		return p.topologies[label]
	}
	t := &topology{}
	numbers := map[string]int{}
	for _, n := range p.nodes {
		value, has := n.Labels[label]
		if !has {
			t.domainOf = append(t.domainOf, -1)
			continue
		}
		if _, known := numbers[value]; !known {
			numbers[value] = len(numbers)
		}
		t.domainOf = append(t.domainOf, numbers[value])
	}
	t.domains = len(numbers)
	p.topologies[label] = t
	return t
}

func (p *play) groupOf(namespaces []string, selector labels.Selector, topologyKey string) *group {
	key := fmt.Sprint(namespaces, selector, selector.Empty(), topologyKey)
	if p.groups[key] != nil {
		return p.groups[key]
	}
	t := p.topologyOf(topologyKey)
	g := &group{topology: t, members: make([]int, t.domains), avoiders: make([]int, t.domains)}
	for _, namespace := range namespaces {
		for _, member := range p.playing(p.t.PodsSelected(namespace, selector, p.now)) {
			member.memberOf = append(member.memberOf, g)
		}
	}
	p.groups[key] = g
	return g
}

func (p *play) addAffinity(own *pod) {
	if affinity := own.spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		own.joins = p.groupsOf(own, affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if affinity := own.spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		own.avoids = p.groupsOf(own, affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, constraint := range own.spec.TopologySpreadConstraints {
		selector := selectorOf(constraint.LabelSelector, own, constraint.MatchLabelKeys)
		own.spreads = append(own.spreads, spread{p.groupOf([]string{own.Namespace}, selector, constraint.TopologyKey), constraint})
	}
}

func (p *play) groupsOf(own *pod, terms []corev1.PodAffinityTerm) (groups []*group) {
	for _, term := range terms {
		selector := selectorOf(term.LabelSelector, own, term.MatchLabelKeys)
		groups = append(groups, p.groupOf(p.namespacesOf(own, term), selector, term.TopologyKey))
	}
	return groups
}

// selectorOf narrows a selector to the pods that share some of a pod's labels.
func selectorOf(written *metav1.LabelSelector, own *pod, shared []string) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(written)
	if err != nil {
		return labels.Nothing()
	}
	for _, key := range shared {
		if value, has := own.Labels[key]; has {
			same, _ := labels.SelectorFromSet(labels.Set{key: value}).Requirements()
			selector = selector.Add(same...)
		}
	}
	return selector
}

func (p *play) namespacesOf(own *pod, term corev1.PodAffinityTerm) []string {
	if term.NamespaceSelector == nil && len(term.Namespaces) == 0 {
		return []string{own.Namespace}
	}
	namespaces := slices.Clone(term.Namespaces)
	if term.NamespaceSelector != nil {
		selector := selectorOf(term.NamespaceSelector, own, nil)
		for _, name := range p.t.Pods.Namespaces() {
			if selector.Matches(p.t.NamespaceLabels(name, p.now)) {
				namespaces = append(namespaces, name)
			}
		}
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// clashes says whether anti-affinity keeps a pod from a node: its own, or that of a pod nearby.
func (own *pod) clashes(n *node) bool {
	for _, g := range own.avoids {
		if g.beside(g.members, n) > 0 {
			return true
		}
	}
	for _, g := range own.memberOf {
		if g.beside(g.avoiders, n) > 0 {
			return true
		}
	}
	return false
}

// lacksCompany says whether its affinity does. The first pod of a group that seeks only itself may go anywhere.
func (own *pod) lacksCompany(n *node) bool {
	for _, g := range own.joins {
		isFirst := g.total == 0 && slices.Contains(own.memberOf, g)
		if g.domainOf[n.index] < 0 || (g.beside(g.members, n) == 0 && !isFirst) {
			return true
		}
	}
	return false
}

// spreadLimits has, for each of a pod's constraints, the most pods that a domain may have before it joins them.
func (p *play) spreadLimits(own *pod) (limits []int) {
	for _, s := range own.spreads {
		limit := p.fewest(own, s) + int(s.MaxSkew)
		if slices.Contains(own.memberOf, s.group) {
			limit--
		}
		limits = append(limits, limit)
	}
	return limits
}

// fewest is the count in the emptiest domain. By default that may be one of cordoned or tainted nodes alone.
func (p *play) fewest(own *pod, s spread) int {
	heedsSelector := ptr.Deref(s.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyHonor
	heedsTaints := ptr.Deref(s.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor
	fewest := math.MaxInt32
	domains := map[int]bool{}
	for _, n := range p.nodes {
		domain := s.domainOf[n.index]
		switch {
		case domain < 0 || !n.exists():
		case heedsSelector && !own.selector.passes(n):
		case heedsTaints && (n.closed || (n.cordoned && !own.toleratesCordon) || !own.taints.passes(n)):
		case s.members[domain] == 0:
			return 0
		default:
			domains[domain] = true
			fewest = min(fewest, s.members[domain])
		}
	}
	if len(domains) < int(ptr.Deref(s.MinDomains, 1)) {
		return 0
	}
	return fewest
}

// exists is false for a spare that has not been added yet, and for the node that one has replaced.
func (n *node) exists() bool { return !n.closed || (n.spare == nil && n.original == nil) }

func (own *pod) skews(n *node, limits []int) bool {
	for i, s := range own.spreads {
		if s.domainOf[n.index] < 0 || s.beside(s.members, n) > limits[i] {
			return true
		}
	}
	return false
}
