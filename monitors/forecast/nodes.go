package forecast

import (
	"cmp"
	"slices"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// node is one in a play.
type node struct {
	*corev1.Node
	index int
	pool  *pool
	// skipped says why it is not drained, or is "".
	skipped string
	// uncollected nodes are known only by their pods, and are taken to suit any.
	uncollected bool
	// closed nodes take no pod at all. Cordoned ones take those that tolerate it.
	closed, cordoned bool
	// spare, if set, takes its place: its provider adds a node before the drain, and deletes this one afterwards.
	spare *node
	// original is set for such a spare.
	original *node

	// capacity and used are indexed as the play's resources. A node with no capacity has room for anything.
	capacity, used []int64
	pods           []*pod

	// leaving are the pods that its drain has still to evict.
	leaving []*pod
	evicted int
	// waves counts, for each PDB, the rounds of its drain that evicted a pod of it.
	waves map[*budget]int
	drain time.Duration
}

// pool is some nodes that are drained one after another.
type pool struct {
	name           string
	waiting        []*node
	maxUnavailable int
	draining       int
}

// managedGroups are the labels of nodes that their provider replaces at an upgrade.
var managedGroups = []string{"eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool", "kubernetes.azure.com/agentpool", "karpenter.sh/nodepool"}

func (p *play) addNodes() {
	all := timeline.At(p.now, p.t.Nodes.In(""))
	for _, name := range p.t.Hosts() {
		if !p.t.HasAll(kinds.Node) && p.t.Nodes.Series("", name).At(p.now) == nil {
			all = append(all, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
		}
	}
	slices.SortStableFunc(all, p.compareTurns)
	poolOf := drain.PoolFinder(p.t, p.now)
	inNoPool := drain.InNoPool(p.t, p.now)
	for _, object := range all {
		n := p.addNode(object)
		n.uncollected = p.t.Nodes.Series("", object.Name).At(p.now) == nil
		p.assign(n, poolOf(object), slices.Contains(inNoPool, object))
		managed := slices.ContainsFunc(managedGroups, func(label string) bool { return object.Labels[label] != "" })
		if managed && p.t.Plain() && n.skipped == "" {
			n.spare = p.addNode(copyOf(object))
			n.spare.closed = true
			n.spare.original = n
		}
	}
}

// compareTurns has the machine-config controller's order: by zone, and then the oldest first. People go by name.
func (p *play) compareTurns(a, b *corev1.Node) int {
	if timeline.ControlPlane(a) != timeline.ControlPlane(b) {
		if timeline.ControlPlane(a) {
			return -1
		}
		return 1
	}
	if p.t.Plain() {
		return 0
	}
	return cmp.Or(cmp.Compare(a.Labels[corev1.LabelTopologyZone], b.Labels[corev1.LabelTopologyZone]), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
}

func (p *play) addNode(object *corev1.Node) *node {
	n := &node{Node: object, index: len(p.nodes), cordoned: object.Spec.Unschedulable, closed: troubled(object)}
	p.nodes = append(p.nodes, n)
	p.nodeNamed[object.Name] = n
	return n
}

// troubled says whether a node's own conditions keep pods away.
func troubled(object *corev1.Node) bool {
	if len(object.Status.Conditions) > 0 && timeline.NodeUnready(object) {
		return true
	}
	return slices.ContainsFunc(object.Spec.Taints, func(taint corev1.Taint) bool {
		return ofCondition(taint) && taint.Key != corev1.TaintNodeUnschedulable && taint.Key != corev1.TaintNodeMemoryPressure
	})
}

func ofCondition(taint corev1.Taint) bool { return kinds.ConditionTaint(taint.Key) }

// copyOf is a new node of the same group.
func copyOf(object *corev1.Node) *corev1.Node {
	fresh := object.DeepCopy()
	fresh.Name = "the replacement of " + object.Name
	fresh.Labels = labels.Merge(object.Labels, labels.Set{corev1.LabelHostname: fresh.Name})
	fresh.Spec.Unschedulable = false
	return fresh
}

// assign puts a node in line. Without the machine-config operator, all are drained one at a time.
func (p *play) assign(n *node, machines *mcfgv1.MachineConfigPool, inNoPool bool) {
	switch {
	case p.t.SingleNode:
		n.skipped = "a single node is not drained"
	case len(n.Status.Conditions) > 0 && timeline.NodeUnready(n.Node):
		n.skipped = "it is not ready"
	case inNoPool:
		n.skipped = "it is in no pool"
	case machines == nil:
		p.enqueue(n, "", 1)
	case machines.Spec.Paused:
		n.pool = &pool{name: machines.Name}
		n.skipped = "its pool is paused"
	default:
		p.enqueue(n, machines.Name, drain.MaxUnavailable(machines))
	}
}

func (p *play) enqueue(n *node, name string, maxUnavailable int) {
	i := slices.IndexFunc(p.pools, func(known *pool) bool { return known.name == name })
	if i < 0 {
		i = len(p.pools)
		p.pools = append(p.pools, &pool{name: name, maxUnavailable: maxUnavailable})
	}
	n.pool = p.pools[i]
	n.pool.waiting = append(n.pool.waiting, n)
}

func (p *play) addCapacity() {
	for _, n := range p.nodes {
		n.used = make([]int64, len(p.resources))
		if len(n.Status.Allocatable) == 0 {
			continue
		}
		n.capacity = make([]int64, len(p.resources))
		for i, name := range p.resources {
			n.capacity[i] = amountOf(name, n.Status.Allocatable[name])
		}
	}
}

func amountOf(name corev1.ResourceName, quantity resource.Quantity) int64 {
	if name == corev1.ResourceCPU {
		return quantity.MilliValue()
	}
	return quantity.Value()
}

func (n *node) summary() Node {
	summary := Node{Name: n.Name, Skipped: n.skipped, Evicts: n.evicted, drain: n.drain, controlPlane: timeline.ControlPlane(n.Node)}
	if n.pool != nil {
		summary.Pool = n.pool.name
	}
	return summary
}
