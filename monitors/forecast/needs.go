package forecast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelpers "k8s.io/component-helpers/resource"
	schedulinghelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// needs is what a pod asks of a node.
type needs struct {
	// requests are indexed as the play's resources.
	requests []int64
	ports    []corev1.ContainerPort
	priority int32
	// No other pod has a say in these.
	selector, taints *filter
	volumes          []*filter
	toleratesCordon  bool

	// joins are the groups that it has to run beside, and avoids those that it must not.
	joins, avoids []*group
	spreads       []spread
	// memberOf are the groups that select it.
	memberOf []*group
}

// The first of a play's resources.
const (
	cpu = iota
	memory
	podCount
)

// filter is a test of nodes that many pods share, with the results so far.
type filter struct {
	// refusal says what is wrong with a node that fails it.
	refusal string
	test    func(*corev1.Node) bool
	tried   map[*node]bool
}

func (f *filter) passes(n *node) bool {
	if n.uncollected {
		return true
	}
	passes, known := f.tried[n]
	if !known {
		passes = f.test(n.Node)
		f.tried[n] = passes
	}
	return passes
}

// filterFor makes a filter only if there is none with that key yet.
func (p *play) filterFor(key string, build func() filter) *filter {
	if p.filters[key] == nil {
		f := build()
		f.tried = map[*node]bool{}
		p.filters[key] = &f
	}
	return p.filters[key]
}

func (p *play) addNeeds(own *pod) {
	own.requests = p.requestsOf(own)
	own.priority = ptr.Deref(own.spec.Priority, 0)
	for _, container := range own.spec.Containers {
		own.ports = append(own.ports, container.Ports...)
	}
	if own.fate != stays {
		own.selector = p.selectorFilter(own.spec)
		own.taints = p.taintFilter(own.spec.Tolerations)
		own.volumes = p.volumeFilters(own)
		own.toleratesCordon = tolerates(own.spec.Tolerations, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	p.addAffinity(own)
}

func (p *play) requestsOf(own *pod) []int64 {
	requests := make([]int64, len(p.resources))
	requests[podCount] = 1
	for name, quantity := range resourcehelpers.PodRequests(&corev1.Pod{Spec: *own.spec}, resourcehelpers.PodResourcesOptions{}) {
		i := slices.Index(p.resources, name)
		if i < 0 {
			continue // no node has a figure for it, as in a dump that was cut down
		}
		requests[i] = amountOf(name, quantity)
	}
	return requests
}

// listResources has those that some node has a figure for.
func (p *play) listResources() {
	p.resources = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods}
	for _, n := range p.nodes {
		for _, name := range slices.Sorted(maps.Keys(n.Status.Allocatable)) {
			if !slices.Contains(p.resources, name) {
				p.resources = append(p.resources, name)
			}
		}
	}
}

func (p *play) selectorFilter(spec *corev1.PodSpec) *filter {
	selector := labels.Set(spec.NodeSelector).String()
	var affinity *corev1.NodeAffinity
	if spec.Affinity != nil {
		affinity = spec.Affinity.NodeAffinity
	}
	return p.filterFor("selector "+selector+affinity.String(), func() filter {
		required := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: *spec})
		refusal := "outside its node selector " + words.Excerpt(selector)
		if affinity != nil {
			refusal = "outside its node selector and node affinity"
		}
		return filter{refusal: refusal, test: func(n *corev1.Node) bool {
			matches, _ := required.Match(n) // the scheduler takes an error for no match too
			return matches
		}}
	})
}

func (p *play) taintFilter(tolerations []corev1.Toleration) *filter {
	key := "tolerations"
	for _, toleration := range tolerations {
		key += fmt.Sprint(" ", toleration.Key, toleration.Operator, toleration.Value, toleration.Effect)
	}
	return p.filterFor(key, func() filter {
		return filter{refusal: "with a taint that it does not tolerate", test: func(n *corev1.Node) bool {
			return !slices.ContainsFunc(n.Spec.Taints, func(taint corev1.Taint) bool {
				return taint.Effect != corev1.TaintEffectPreferNoSchedule && !ofCondition(taint) && !tolerates(tolerations, taint)
			})
		}}
	})
}

func tolerates(tolerations []corev1.Toleration, taint corev1.Taint) bool {
	return schedulinghelpers.TolerationsTolerateTaint(logr.Discard(), tolerations, &taint, true)
}

const refusedByVolume = "out of its volume's reach"

func (p *play) volumeFilters(own *pod) (filters []*filter) {
	for _, volume := range own.spec.Volumes {
		// A recording that is not ours has the other volumes too.
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		claim := timeline.Of[corev1.PersistentVolumeClaim](p.t).Series(own.Namespace, volume.PersistentVolumeClaim.ClaimName).At(p.now)
		if claim == nil {
			continue
		}
		bound := timeline.Of[corev1.PersistentVolume](p.t).Series("", claim.Spec.VolumeName).At(p.now)
		if bound == nil {
			continue
		}
		if reach := reachOf(bound); reach != nil {
			filters = append(filters, p.filterFor("volume "+reach.String(), func() filter {
				selector := nodeaffinity.NewLazyErrorNodeSelector(reach)
				return filter{refusal: refusedByVolume, test: func(n *corev1.Node) bool {
					matches, _ := selector.Match(n) // as above
					return matches
				}}
			}))
		}
	}
	return filters
}

// reachOf is nil for a volume that any node can use. Old ones have only a label with their zones.
func reachOf(volume *corev1.PersistentVolume) *corev1.NodeSelector {
	if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
		return affinity.Required
	}
	zones := cmp.Or(volume.Labels[corev1.LabelTopologyZone], volume.Labels[corev1.LabelFailureDomainBetaZone])
	if zones == "" {
		return nil
	}
	inZone := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: strings.Split(zones, "__")}
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{inZone}}}}
}

// neverOn is the filter that a node fails, or nil.
func (own *pod) neverOn(n *node) *filter {
	if !own.selector.passes(n) {
		return own.selector
	}
	if !own.taints.passes(n) {
		return own.taints
	}
	for _, volume := range own.volumes {
		if !volume.passes(n) {
			return volume
		}
	}
	return nil
}

// mayEverUse says whether a pod's replacement could run on a node that is up and empty.
func (own *pod) mayEverUse(n *node) bool {
	switch {
	case own.fate == returns:
		return n == own.home
	case own.fate != recreated:
		return false
	case own.spec.NodeName != "":
		return n.Name == own.spec.NodeName
	}
	return own.neverOn(n) == nil
}
