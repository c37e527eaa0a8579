package forecast

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

// play is one run through the drains.
type play struct {
	Options
	t   *timeline.Timeline
	now time.Time
	// chance, if set, varies the scheduler's choices.
	chance *rand.Rand

	nodes     []*node
	nodeNamed map[string]*node
	pools     []*pool
	pods      []*pod
	podNamed  map[ref.Object]*pod
	hooks     []*hook
	// shortages word, for each of the resources, a node that has too little of it.
	resources      []corev1.ResourceName
	shortages      []string
	filters        map[string]*filter
	topologies     map[string]*topology
	groups         map[string]*group
	lowestPriority int32
	// elastic is set if an autoscaler may add nodes.
	elastic bool

	draining []*node
	// fresh are the pods that have just been evicted, and pending those that have found no node.
	fresh, pending []*pod
	// lastBack is the index of the node that was uncordoned last.
	lastBack  int
	preempted bool
	found     Forecast
}

func newPlay(t *timeline.Timeline, o Options, chance *rand.Rand) *play {
	p := &play{
		Options: o, t: t, now: t.End, chance: chance, nodeNamed: map[string]*node{}, podNamed: map[ref.Object]*pod{},
		filters: map[string]*filter{}, topologies: map[string]*topology{}, groups: map[string]*group{},
	}
	p.addNodes()
	p.listResources()
	for _, name := range p.resources {
		p.shortages = append(p.shortages, "too little "+words.Excerpt(string(name))+" free")
	}
	p.addCapacity()
	p.addPods()
	for _, own := range p.pods {
		p.addNeeds(own)
		p.lowestPriority = min(p.lowestPriority, own.priority)
	}
	p.addBudgets()
	p.addHooks()
	// A pod that is Pending now is left out. It would only take room that another needs.
	for _, own := range p.pods {
		if own.home != nil {
			own.bind(own.home)
		}
	}
	return p
}

func (p *play) run() *Forecast {
	for p.cordonNext(); len(p.draining) > 0; p.cordonNext() {
		if !p.step() {
			p.giveUp()
		}
	}
	p.noteStranded()
	slices.SortStableFunc(p.found.Nodes, func(a, b Node) int { return cmp.Compare(a.Pool, b.Pool) })
	for _, n := range p.nodes {
		if n.skipped != "" {
			p.found.Nodes = append(p.found.Nodes, n.summary())
		}
	}
	return &p.found
}

// cordonNext begins as many drains as the pools allow.
func (p *play) cordonNext() {
	for _, own := range p.pools {
		for len(own.waiting) > 0 && own.draining < own.maxUnavailable {
			p.cordon(own.waiting[0])
			own.waiting = own.waiting[1:]
			own.draining++
		}
	}
}

// cordon fixes the list of pods to evict. One that lands on the node later stays there.
func (p *play) cordon(n *node) {
	n.cordoned = true
	n.waves = map[*budget]int{}
	for _, own := range n.pods {
		if own.fate != stays {
			n.leaving = append(n.leaving, own)
			continue
		}
		if n.spare != nil {
			for i, amount := range own.requests {
				n.spare.used[i] += amount
			}
		}
	}
	if n.spare != nil {
		n.spare.closed = false
		p.retryOn(n.spare)
	}
	p.draining = append(p.draining, n)
}

// step evicts all that can be evicted, replaces it, and ends the drains that are done. It says whether anything changed.
func (p *play) step() (changed bool) {
	for _, n := range p.draining {
		if p.evictFrom(n) {
			changed = true
			p.noteWebhookOutages(n)
		}
	}
	p.scheduleFresh()
	for _, n := range slices.Clone(p.draining) {
		if len(n.leaving) == 0 {
			changed = true
			p.uncordon(n)
		}
	}
	return changed
}

func (p *play) evictFrom(n *node) bool {
	var remaining []*pod
	inWave := map[*budget]bool{}
	for _, own := range n.leaving {
		switch {
		case own.node != n: // it has been preempted
		case p.evict(own):
			n.evicted++
			n.drain = max(n.drain, own.timeToLeave(n))
			for _, b := range own.budgets {
				inWave[b] = true
			}
		default:
			remaining = append(remaining, own)
		}
	}
	for b := range inWave {
		n.waves[b]++
	}
	anyLeft := len(remaining) < len(n.leaving)
	n.leaving = remaining
	return anyLeft
}

// evict says whether the pod has left its node.
func (p *play) evict(own *pod) bool {
	n := own.node
	refuses := own.vm != nil && own.vm.AtEviction == owners.Refuses
	if own.fate == stuck || refuses || refusing(own.atEviction) != nil {
		return false
	}
	if own.vm != nil && own.vm.AtEviction == owners.Migrates {
		return p.migrate(own)
	}
	if !p.budgetsAllow(own) {
		return false
	}
	own.unbind()
	own.evictedFrom = n
	p.await(own)
	p.noteLoss(own, n)
	return true
}

// migrate moves a VM without stopping it, so it has to have its new node first.
func (p *play) migrate(own *pod) bool {
	source := own.node
	own.unbind()
	target := p.pick(own)
	own.bind(cmp.Or(target, source))
	return own.node != source
}

// await has the controller of a pod that has gone make another.
func (p *play) await(own *pod) {
	if own.fate != lost {
		p.fresh = append(p.fresh, own)
	}
}

// scheduleFresh goes on for as long as one pod's place may give another one: by affinity, or by serving a webhook.
func (p *play) scheduleFresh() {
	for len(p.fresh) > 0 {
		batch := p.fresh
		p.fresh = nil
		slices.SortStableFunc(batch, func(a, b *pod) int { return cmp.Compare(b.priority, a.priority) })
		placed := false
		for _, own := range batch {
			if p.schedule(own) {
				placed = true
			} else {
				p.pending = append(p.pending, own)
			}
		}
		if placed {
			p.retry(func(own *pod) bool { return own.refusedBy != nil || len(own.joins)+len(own.spreads) > 0 })
		}
	}
}

func (p *play) schedule(own *pod) bool {
	own.refusedBy = refusing(own.atCreation)
	if own.refusedBy != nil {
		return false
	}
	n := p.pick(own)
	if n == nil {
		n = p.preempt(own)
	}
	if n != nil {
		own.bind(n)
	}
	return n != nil
}

// retry makes some of the pending pods fresh again.
func (p *play) retry(worthIt func(*pod) bool) {
	p.pending = slices.DeleteFunc(p.pending, func(own *pod) bool {
		if !worthIt(own) {
			return false
		}
		p.fresh = append(p.fresh, own)
		return true
	})
}

// retryOn comes when a node has become schedulable.
func (p *play) retryOn(n *node) {
	p.lastBack = n.index
	p.retry(func(own *pod) bool { return own.mayEverUse(n) || len(own.avoids) > 0 })
	p.scheduleFresh()
}

func (p *play) uncordon(n *node) {
	p.draining = slices.DeleteFunc(p.draining, func(other *node) bool { return other == n })
	n.pool.draining--
	p.found.Nodes = append(p.found.Nodes, n.summary())
	if n.spare != nil && len(n.leaving) == 0 {
		n.closed = true
		p.retryOn(n.spare)
		return
	}
	n.cordoned = false
	p.retryOn(n)
}
