package disruption

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// nodePods is the pods of a node-level fault: one on each node where it may have to act.
type nodePods struct {
	*injection
	task  workspace.Task
	nodes []string
	pods  []*workspace.Pod
}

func workspacePermissions() []cluster.Permission {
	return slices.Concat(
		cluster.Allow("", "namespaces", "create", "get", "patch", "delete"), cluster.Allow("", "pods", "create", "get", "patch", "delete", "deletecollection"), cluster.Allow("", "nodes", "get"),
		cluster.Allow("coordination.k8s.io", "leases", "create", "get", "patch"), cluster.Allow("policy", "poddisruptionbudgets", "deletecollection"), cluster.Allow("batch", "jobs", "deletecollection"),
	)
}

func (c *nodePods) permissions() []cluster.Permission { return workspacePermissions() }

// plan chooses the nodes to stage on. One that is down could not start a pod.
func (c *nodePods) plan(nodes []*corev1.Node) {
	c.task.Fault = c.record.ID
	for _, node := range nodes {
		if !timeline.NodeUnready(node) {
			c.nodes = append(c.nodes, node.Name)
		}
	}
}

func (c *nodePods) stage(ctx context.Context) error {
	_, err := c.ready(ctx, c.nodes...)
	return err
}

// ready returns a waiting pod for each node. It stages one anew where the
// first has gone, or is on a cordoned node, whose drain may be about to evict it.
func (c *nodePods) ready(ctx context.Context, nodes ...string) ([]*workspace.Pod, error) {
	pods := make([]*workspace.Pod, len(nodes))
	staged := c.pods
	var group errgroup.Group
	for i, name := range nodes {
		group.Go(func() (err error) {
			if j := slices.IndexFunc(staged, func(p *workspace.Pod) bool { return p.Node == name }); j >= 0 && staged[j].Waiting(ctx) {
				if node, err := c.in.cluster.Kubernetes.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{}); err == nil && !node.Spec.Unschedulable {
					pods[i] = staged[j]
					return nil
				}
			}
			pods[i], err = c.in.workspace.Stage(ctx, name, c.task)
			return err
		})
	}
	err := group.Wait()
	for _, pod := range pods {
		if pod != nil && !slices.Contains(c.pods, pod) {
			c.pods = slices.Insert(slices.Clone(c.pods), 0, pod)
		}
	}
	return pods, err
}

// dismiss leaves no privileged pod around for longer than its fault.
func (c *nodePods) dismiss(ctx context.Context) {
	for _, pod := range c.pods {
		pod.Dismiss(ctx)
	}
}

func (c *nodePods) planOnRole(ctx context.Context, role string) error {
	all, err := c.allNodes(ctx)
	if err != nil {
		return err
	}
	nodes, err := c.candidates(all, role)
	c.plan(nodes)
	return err
}

// failed takes the hit back if the pod says that it did nothing.
func (c *nodePods) failed(err error) error {
	if declined := workspace.Declined(""); errors.As(err, &declined) {
		c.missed()
	}
	return err
}
