// Package forecast plays the drains of an upgrade in memory, on the cluster as it is at the end of a timeline.
//
// A play cordons each node in turn, evicts its pods as the eviction API would, places their replacements as the
// scheduler would, and uncordons it. Where a drain cannot end, the play notes why and goes on with the next.
package forecast

import (
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/webhooks"
)

// Forecast is what the drains will do.
type Forecast struct {
	// Nodes are by pool, and in the order of their drains. Those that are not drained come last.
	Nodes    []Node
	Blocks   []Block
	Stranded []Stranded
	Outages  []Outage
	// Lost are the running pods that a drain deletes, and nothing recreates.
	Lost []*corev1.Pod
	// Webhooks are those that the upgrade needs, and that are or will be without a server.
	Webhooks []WebhookOutage
	// UnseenWebhooks names those whose servers are not known. They are taken to stay up.
	UnseenWebhooks []string
	// UnseenVMs is how many VMs are known only by their pods. They are taken to migrate.
	UnseenVMs int
	Window    Window

	blockAt map[blockKey]int
}

// Node is one node's part in the upgrade.
type Node struct {
	Name, Pool string
	// Skipped says why it is not drained, or is "".
	Skipped string
	// Evicts is how many pods its drain removes.
	Evicts int
	// Start is counted from that of the upgrade.
	Start, Length time.Duration

	drain        time.Duration
	controlPlane bool
}

// Certainty is how far a finding depends on what nobody can know beforehand.
type Certainty int

// The certainties.
const (
	// Possible findings depend on the scheduler's choices, on an autoscaler, or on a pod that may only be starting.
	Possible Certainty = iota
	// Expected findings came up in every play.
	Expected
	// Certain findings hold in any order of the nodes, whatever the scheduler chooses.
	Certain
)

// Reason is why a drain cannot end.
type Reason int

// The reasons.
const (
	// Held is that the pod's PDBs allow no eviction as they are.
	Held Reason = iota
	// NoRoom is that the replacement of another of the PDB's pods, or a migrating VM, fits no node.
	NoRoom
	// PeerLost is that another of the PDB's pods was evicted, and nothing recreates it.
	PeerLost
	// Refused is that a webhook with no server refuses the eviction, or the replacement of another of the PDB's pods.
	Refused
	// CannotMigrate is that KubeVirt refuses the eviction.
	CannotMigrate
	// Terminating is that the pod has long been deleted, and does not go.
	Terminating
)

// Block is one thing that keeps a drain from ending.
type Block struct {
	Node string
	// Pod cannot leave the node. If the play has moved it there, it is the pod that was replaced.
	Pod *corev1.Pod
	// Budget is nil if none is in the way.
	Budget    *policyv1.PodDisruptionBudget
	Reason    Reason
	Certainty Certainty
	// Peer is the pod that is missing, for NoRoom and PeerLost.
	Peer *corev1.Pod
	// Unfit says why each node is of no use, for NoRoom.
	Unfit Unfit
	// Webhook is its name, for Refused.
	Webhook string
}

// Stranded is a running pod whose replacement fits no node, even once all are back.
type Stranded struct {
	Pod *corev1.Pod
	// Node is the one whose drain evicts it.
	Node      string
	Unfit     Unfit
	Certainty Certainty
}

// Outage is a user's workload or VM that loses its last ready pod at a drain.
type Outage struct {
	Workload ref.Object
	Node     string
	// Pods is how many ready ones it has now, and Together is set if all are on that node now.
	Pods     int
	Together bool
}

// WebhookOutage is a time in which a webhook that fails closed has no server.
type WebhookOutage struct {
	webhooks.Needed
	// Node is the one whose drain takes its last server away, or "" if it has none now.
	Node string
	// Together is set if all its servers are on that node now.
	Together bool
	// Lasting is set if its servers can then not be replaced, since that needs the webhook.
	Lasting bool
}

type blockKey struct {
	node string
	pod  ref.Object
}

// BlockOf finds the one for a pod on a node.
func (f *Forecast) BlockOf(node string, pod ref.Object) Block {
	return f.Blocks[f.blockAt[blockKey{node, pod}]]
}

// Options are what a forecast takes from the config and the plan.
type Options struct {
	Owners []config.BudgetOwner
	// Patience is how long a pod may be unready or terminating, and still be taken to recover.
	Patience time.Duration
	// Hops is how many times the nodes are updated.
	Hops int
}

// furtherPlays are made when the first has findings that depend on the scheduler's choices.
const furtherPlays = 4

// Make plays the drains.
func Make(t *timeline.Timeline, o Options) *Forecast {
	first := newPlay(t, o, nil)
	f := first.run()
	for seed := uint64(0); seed < furtherPlays && f.dependsOnChoices(); seed++ {
		f.doubtUnlessIn(newPlay(t, o, rand.New(rand.NewPCG(seed, seed))).run())
	}
	f.blockAt = map[blockKey]int{}
	for i, block := range f.Blocks {
		f.blockAt[blockKey{block.Node, ref.Pod(block.Pod)}] = i
	}
	f.Window = estimateWindow(t, f.Nodes, first.pools, o.Hops)
	return f
}

func (b Block) dependsOnChoices() bool { return b.Reason == NoRoom && b.Certainty == Expected }

func (s Stranded) dependsOnChoices() bool { return s.Certainty == Expected }

func (f *Forecast) dependsOnChoices() bool {
	return slices.ContainsFunc(f.Blocks, Block.dependsOnChoices) || slices.ContainsFunc(f.Stranded, Stranded.dependsOnChoices)
}

// doubtUnlessIn lowers the findings for want of room if another play had room. Which pod goes short may differ from play to play.
func (f *Forecast) doubtUnlessIn(other *Forecast) {
	if !slices.ContainsFunc(other.Blocks, Block.dependsOnChoices) {
		for i, block := range f.Blocks {
			if block.dependsOnChoices() {
				f.Blocks[i].Certainty = Possible
			}
		}
	}
	if !slices.ContainsFunc(other.Stranded, Stranded.dependsOnChoices) {
		for i, stranded := range f.Stranded {
			if stranded.dependsOnChoices() {
				f.Stranded[i].Certainty = Possible
			}
		}
	}
}
