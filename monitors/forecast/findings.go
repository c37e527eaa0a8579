package forecast

import (
	"slices"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

// giveUp notes why a drain cannot end, and then goes on as a person would who mends that.
func (p *play) giveUp() {
	// A drain that lacks room may only be waiting for another node that is blocked for good.
	i := slices.IndexFunc(p.draining, func(n *node) bool {
		return slices.ContainsFunc(n.leaving, func(own *pod) bool { return p.reasonFor(own).Reason != NoRoom })
	})
	n := p.draining[max(i, 0)]
	for _, own := range n.leaving {
		if h := own.waitsFor(); h != nil {
			p.found.Blocks = append(p.found.Blocks, p.blockOf(own))
			h.mended = true
			p.retry(func(own *pod) bool { return own.refusedBy == h })
			p.scheduleFresh()
			return
		}
	}
	noted := map[*budget]bool{}
	for _, own := range n.leaving {
		// A PDB's other pods on the node have the same story.
		if len(own.budgets) == 1 && own.fate != stuck {
			if noted[own.budgets[0]] {
				continue
			}
			noted[own.budgets[0]] = true
		}
		p.found.Blocks = append(p.found.Blocks, p.blockOf(own))
	}
	p.uncordon(n)
}

// waitsFor is the webhook that keeps a pod from being evicted, or nil.
func (own *pod) waitsFor() *hook {
	if h := refusing(own.atEviction); h != nil {
		return h
	}
	if peer := own.missingPeer(); peer != nil {
		return peer.refusedBy
	}
	return nil
}

// missingPeer is a pod of its PDB that the play has taken away and not replaced, or nil.
func (own *pod) missingPeer() *pod {
	if len(own.budgets) != 1 {
		return nil
	}
	for _, peer := range own.budgets[0].pods {
		if peer.sound && peer.home != nil && peer.node == nil {
			return peer
		}
	}
	return nil
}

func (p *play) reasonFor(own *pod) Block {
	peer := own.missingPeer()
	switch {
	case own.waitsFor() != nil:
		return Block{Reason: Refused, Webhook: own.waitsFor().Name}
	case own.fate == stuck:
		return Block{Reason: Terminating}
	case own.vm != nil && own.vm.AtEviction == owners.Refuses:
		return Block{Reason: CannotMigrate}
	case own.vm != nil && own.vm.AtEviction == owners.Migrates:
		return Block{Reason: NoRoom, Peer: own.Pod}
	case peer == nil:
		return Block{Reason: Held}
	case peer.fate == lost:
		return Block{Reason: PeerLost, Peer: peer.Pod}
	}
	return Block{Reason: NoRoom, Peer: peer.Pod}
}

func (p *play) blockOf(own *pod) Block {
	block := p.reasonFor(own)
	block.Node = own.node.Name
	block.Pod = own.Pod
	if len(own.budgets) > 0 {
		block.Budget = own.budgets[0].PodDisruptionBudget
	}
	if block.Reason == NoRoom {
		block.Unfit = p.unfit(p.podNamed[ref.Pod(block.Peer)])
	}
	block.Certainty = p.certaintyOf(own, block)
	return block
}

// noteLoss comes after a pod's eviction.
func (p *play) noteLoss(own *pod, n *node) {
	if timeline.Platform(own.Namespace) || !own.sound {
		return
	}
	f := own.family
	switch {
	case own.fate == lost:
		p.found.Lost = append(p.found.Lost, own.Pod)
	case f.reported || len(p.nodes) == 1:
	case len(own.serves) > 0: // that is an outage of its webhook
	case own.vm != nil:
		f.reported = true
		p.found.Outages = append(p.found.Outages, Outage{Workload: own.vm.Object, Node: n.Name, Pods: 1, Together: true})
	case f.watched && f.ready == 0 && !own.hasHealthyPeer():
		f.reported = true
		sound := slices.DeleteFunc(slices.Clone(f.members), func(member *pod) bool { return !member.sound })
		// What a webhook keeps from coming back is that webhook's outage.
		if !slices.ContainsFunc(sound, func(member *pod) bool { return member.refusedBy != nil }) {
			p.found.Outages = append(p.found.Outages, Outage{Workload: f.workload, Node: n.Name, Pods: len(sound), Together: allOn(n, sound)})
		}
	}
}

// hasHealthyPeer is for an application that is several workloads under one PDB.
func (own *pod) hasHealthyPeer() bool {
	return slices.ContainsFunc(own.budgets, func(b *budget) bool { return b.healthy > 0 })
}

// noteStranded comes when every node is back.
func (p *play) noteStranded() {
	noted := map[*family]bool{}
	for _, own := range p.pending {
		// A Job may have ended by then, and a pod that was only preempted was there to be.
		matters := own.sound && own.evictedFrom != nil && own.family.workload.Kind != "Job" && own.priority >= 0
		if !matters || own.refusedBy != nil || own.fate != recreated || noted[own.family] {
			continue
		}
		noted[own.family] = true
		stranded := Stranded{Pod: own.Pod, Node: own.evictedFrom.Name, Unfit: p.unfit(own), Certainty: Expected}
		switch {
		case p.autoscalerMayHelp(own, own.evictedFrom):
			stranded.Certainty = Possible
		case !slices.ContainsFunc(p.nodes, own.mayEverUse) && p.t.HasAll(kinds.Node):
			stranded.Certainty = Certain
		}
		p.found.Stranded = append(p.found.Stranded, stranded)
	}
}
