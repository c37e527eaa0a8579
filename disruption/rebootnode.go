package disruption

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// reboot asks the node's systemd. It cannot be undone, so it is refused on any doubt.
type reboot struct{ nodePods }

func init() { methods[fault.RebootNode] = newReboot }

func newReboot(s *injection) method {
	s.record.Mode = cmp.Or(s.Mode, "graceful")
	return &reboot{nodePods{injection: s, task: workspace.Task{Action: "reboot", Mode: s.record.Mode}}}
}

func (r *reboot) check(ctx context.Context) error {
	node, err := r.choose(ctx, "")
	if err == nil {
		r.plan([]*corev1.Node{node})
	}
	return err
}

// choose returns a node that is safe to reboot now: the preferred one if it is, or else one drawn by the seed.
func (r *reboot) choose(ctx context.Context, preferred string) (*corev1.Node, error) {
	var all []*corev1.Node
	var etcd *corev1.PodList
	if err := poll.Until(ctx, undoTimeout, func(ctx context.Context) (err error) {
		all, err = r.allNodes(ctx)
		if err == nil {
			etcd, err = r.in.cluster.Kubernetes.CoreV1().Pods("openshift-etcd").List(ctx, metav1.ListOptions{})
		}
		return err
	}); err != nil {
		return nil, err
	}
	nodes, err := r.candidates(all, "control-plane")
	if err != nil {
		return nil, err
	}
	r.random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	if i := slices.IndexFunc(nodes, func(node *corev1.Node) bool { return node.Name == preferred }); i > 0 {
		nodes[0], nodes[i] = nodes[i], nodes[0]
	}
	var first error
	for _, node := range nodes {
		err := cmp.Or(ownsKernel(node, all), keepsQuorum(node, all, etcd.Items))
		if err == nil {
			return node, nil
		}
		first = cmp.Or(first, fmt.Errorf("the reboot of %s is refused: %w", node.Name, err))
	}
	return nil, first
}

// ownsKernel is what the API can tell. The fault pod looks again, from the inside.
func ownsKernel(node *corev1.Node, all []*corev1.Node) error {
	boot := node.Status.NodeInfo.BootID
	switch {
	case strings.HasPrefix(node.Spec.ProviderID, "kind://"):
		return errors.New("it is a container of kind, and its kernel is that of your own machine")
	case boot == "" || slices.ContainsFunc(all, func(other *corev1.Node) bool { return other != node && other.Status.NodeInfo.BootID == boot }):
		return errors.New("it has no boot ID of its own, so it cannot be shown to own its kernel")
	case timeline.NodeUnready(node):
		return errors.New("it is not ready")
	}
	return nil
}

// keepsQuorum does not count on a member whose node is being updated, or whose pod is missing, unready or being replaced.
func keepsQuorum(node *corev1.Node, all []*corev1.Node, etcd []corev1.Pod) error {
	if !timeline.ControlPlane(node) {
		return nil
	}
	members := 0
	left := 0
	for _, other := range all {
		if !timeline.ControlPlane(other) {
			continue
		}
		members++
		inService := !timeline.NodeUnready(other) && !other.Spec.Unschedulable && !drain.Updating(other)
		votes := len(etcd) == 0 || memberHealthy(other.Name, etcd)
		if other != node && inService && votes {
			left++
		}
	}
	if left <= members/2 {
		return fmt.Errorf("etcd would lose its quorum, with %d of %d members left healthy", left, members)
	}
	return nil
}

func memberHealthy(node string, etcd []corev1.Pod) (healthy bool) {
	for _, pod := range etcd {
		switch {
		case pod.Spec.NodeName != node || timeline.PodFinished(&pod):
		case strings.HasPrefix(pod.Name, "installer-") || (strings.HasPrefix(pod.Name, "etcd-") && !timeline.PodReady(&pod)):
			return false
		case strings.HasPrefix(pod.Name, "etcd-"):
			healthy = true
		}
	}
	return healthy
}

func (r *reboot) inject(ctx context.Context) (string, error) {
	defer r.dismiss(ctx)
	node, err := r.choose(ctx, r.nodes[0])
	if err != nil {
		return "", err
	}
	pods, err := r.ready(ctx, node.Name)
	if err != nil {
		return "", err
	}
	// Staging anew may have taken a while.
	if again, err := r.choose(ctx, node.Name); err != nil || again.Name != node.Name {
		return "", cmp.Or(err, fmt.Errorf("the reboot of %s is no longer safe", node.Name))
	}
	r.hit(0, 0, node.Name)
	var proof workspace.Proof
	err = pods[0].Order(ctx, workspace.Order{Within: lateness})
	if err == nil {
		proof, err = pods[0].Proof(ctx, r.in.Config.Budgets.Allowances.Reboot.Duration)
	}
	if err != nil {
		return "", r.failed(err)
	}
	r.begun.raise()
	var now string
	if err := r.until(ctx, func(ctx context.Context) error {
		node, err := r.in.cluster.Kubernetes.CoreV1().Nodes().Get(ctx, node.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		now = node.Status.NodeInfo.BootID
		if now == proof.BootID {
			if timeline.NodeUnready(node) {
				return errStaysDown
			}
			return fmt.Errorf("the boot ID of %s has not changed", node.Name)
		}
		return nil
	}); errors.Is(err, errStaysDown) && ctx.Err() == nil {
		return fmt.Sprintf("node %s took the order and went down", node.Name), nil // that it stays so is for the recovery check to judge
	} else if err != nil {
		return "", err
	}
	return fmt.Sprintf("the boot ID of %s went from %s to %s", node.Name, proof.BootID, now), nil
}

var errStaysDown = errors.New("the node is down")
