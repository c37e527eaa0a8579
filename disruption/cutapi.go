package disruption

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

const (
	apiPort = 6443
	// lateness is how late a node may still act on an urgent order, and the margin on a hold's deadline.
	lateness = 5 * time.Second
)

// cut loads an nftables rule that expires in the node's kernel.
type cut struct{ nodePods }

func init() { methods[fault.CutAPI] = newCut }

func newCut(s *injection) method {
	s.record.Target = cmp.Or(s.Target, "cvo")
	s.record.Mode = cmp.Or(s.Mode, "reject")
	return &cut{nodePods{injection: s, task: workspace.Task{Action: "cut", Scope: s.record.Target, Mode: s.record.Mode, Length: s.For}}}
}

func (c *cut) lingers() time.Duration { return c.For }

func (c *cut) check(ctx context.Context) error {
	if c.Target != "all" && c.Node == "" {
		if err := c.checkCVO(ctx); err != nil {
			return err
		}
	}
	return c.planOnRole(ctx, "control-plane")
}

func (c *cut) aim(ctx context.Context) (nodes []string, order workspace.Order, err error) {
	order = workspace.Order{Port: cmp.Or(c.Port, apiPort), Within: orderLife}
	switch {
	case c.Target == "all":
		order.Delay = c.in.Config.FaultLead.Duration
		order.Within = lateness
		err = c.until(ctx, func(ctx context.Context) error {
			all, err := c.allNodes(ctx)
			for _, node := range all {
				if timeline.ControlPlane(node) && !timeline.NodeUnready(node) {
					nodes = append(nodes, node.Name)
				}
			}
			if err == nil && len(nodes) == 0 {
				return errors.New("no control-plane node is ready")
			}
			return err
		})
		return nodes, order, err
	case c.Node != "":
		return []string{c.Node}, order, nil
	}
	target, err := c.leader(ctx)
	if err != nil {
		return nil, order, err
	}
	// The manifest says one port, but the operator rewrites it to that of the cluster's internal address.
	for _, variable := range target.Spec.Containers[0].Env {
		if port, err := strconv.Atoi(variable.Value); err == nil && variable.Name == "KUBERNETES_SERVICE_PORT" {
			order.Port = cmp.Or(c.Port, port)
		}
	}
	order.Container = target.container
	order.Pod = string(target.UID)
	return []string{target.Spec.NodeName}, order, nil
}

func (c *cut) inject(ctx context.Context) (string, error) {
	defer c.dismiss(ctx)
	nodes, order, err := c.aim(ctx)
	if err != nil {
		return "", err
	}
	pods, err := c.ready(ctx, nodes...)
	if err != nil {
		return "", err
	}
	if err := c.in.workspace.NoteCut(ctx, c.record.ID, nodes...); err != nil {
		return "", err
	}
	c.hit(order.Delay, c.For, nodes...)
	var orders errgroup.Group
	for _, pod := range pods {
		orders.Go(func() error { return pod.Order(ctx, order) })
	}
	if err := orders.Wait(); err != nil {
		return "", err
	}
	// No request can be made while all clients are cut off, so that has to wait for the end.
	if c.Target != "all" && poll.Sleep(ctx, c.in.Config.FaultLead.Duration) == nil {
		c.begun.raise()
	}
	return c.prove(ctx, pods, order)
}

func (c *cut) prove(ctx context.Context, pods []*workspace.Pod, order workspace.Order) (string, error) {
	var packets int64
	var failures []error
	for _, pod := range pods {
		proof, err := pod.Proof(ctx, c.For+order.Delay+order.Within+undoTimeout)
		packets += proof.Packets
		if err == nil && proof.Early {
			err = fmt.Errorf("the fault pod on %s was stopped, and ended the cut early", pod.Node)
		}
		if err != nil {
			failures = append(failures, err)
		}
	}
	doubtful := slices.ContainsFunc(failures, func(err error) bool { return !errors.As(err, new(workspace.Declined)) })
	if !doubtful {
		_ = c.in.workspace.NoteCut(ctx, c.record.ID) // at worst the nodes are swept once more
	}
	switch where := strings.Join(c.record.Nodes, ", "); {
	case len(failures) == len(pods) && !doubtful:
		c.missed()
		return "", failures[0]
	case len(failures) > 0:
		return "", failures[0]
	case packets == 0:
		c.missed()
		return "", fmt.Errorf("the rule on %s saw no packet for port %d; a client may be silent for longer than %s", where, order.Port, c.For)
	default:
		return fmt.Sprintf("the rule on %s counted %d packets", where, packets), nil
	}
}
