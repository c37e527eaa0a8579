package disruption

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// block is armed by its trigger, and holds the next drain of its node.
type block struct {
	*injection
	heldNode string
	hold     *workspace.Hold
	// draining is raised when the node's drain is seen.
	draining *signal
}

func init() { methods[fault.BlockDrain] = newBlock }

func newBlock(s *injection) method { return &block{injection: s, draining: newSignal()} }

func (b *block) observe(t *timeline.Timeline) {
	if node := t.Nodes.Series("", b.heldNode).At(t.End); node != nil && drain.Draining(node) {
		b.draining.raise()
	}
}

func (b *block) awaited() string {
	if b.draining.raised() {
		return ""
	}
	return "the drain of " + b.heldNode
}

func (b *block) permissions() []cluster.Permission {
	return slices.Concat(workspacePermissions(), cluster.Allow("batch", "jobs", "create", "patch", "delete"), cluster.Allow("policy", "poddisruptionbudgets", "create", "delete"))
}

func (b *block) check(ctx context.Context) error {
	all, err := b.allNodes(ctx)
	if err != nil {
		return err
	}
	role := "worker"
	if !slices.ContainsFunc(all, func(node *corev1.Node) bool { return !timeline.ControlPlane(node) }) {
		role = "control-plane" // a compact cluster
	}
	nodes, err := b.candidates(all, role)
	if err != nil {
		return err
	}
	nodes = slices.DeleteFunc(nodes, timeline.NodeUnready)
	if len(nodes) == 0 || len(all) == 1 {
		return errors.New("no node that it selects is ready and would be drained")
	}
	b.heldNode = nodes[b.random.IntN(len(nodes))].Name
	b.record.Nodes = []string{b.heldNode}
	return nil
}

func (b *block) stage(ctx context.Context) (err error) {
	b.hold, err = b.in.workspace.StageHold(ctx, b.heldNode, b.record.ID)
	return err
}

func (b *block) keep(ctx context.Context) {
	for poll.Sleep(ctx, workspace.HoldLife/5) == nil && !b.draining.raised() {
		_ = b.hold.Extend(ctx, workspace.HoldLife) // if the pod expires, inject says so
	}
}

func (b *block) inject(ctx context.Context) (proof string, err error) {
	if err := b.hold.Arm(ctx); err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, b.hold.Release(ctx)) }()
	if _, err := b.hold.Pod(ctx); errors.Is(err, workspace.ErrNoPod) {
		return "", fmt.Errorf("the drain of %s came before the trigger", b.heldNode)
	}
	b.begun.raise()
	if !b.draining.await(ctx) {
		return "", ctx.Err()
	}
	b.hit(0, b.For, b.heldNode)
	if err := b.hold.Extend(ctx, b.For+lateness); err != nil {
		return "", err
	}
	if err := poll.Sleep(ctx, b.record.To.Sub(b.in.out.Now())); err != nil {
		return "", err
	}
	err = b.until(ctx, func(ctx context.Context) error {
		node, err := b.in.cluster.Kubernetes.CoreV1().Nodes().Get(ctx, b.heldNode, metav1.GetOptions{})
		if err != nil {
			return err
		}
		pod, err := b.hold.Pod(ctx)
		if errors.Is(err, workspace.ErrNoPod) || !drain.Draining(node) {
			return poll.Final(fmt.Errorf("the drain of %s was not held to the end", b.heldNode))
		}
		proof = fmt.Sprintf("%s was still draining after %s, and its PDB kept pod %s there", b.heldNode, b.For, pod)
		return err
	})
	return proof, err
}
