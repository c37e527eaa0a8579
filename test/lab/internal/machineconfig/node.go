package machineconfig

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/kubectl/pkg/drain"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// A node's annotations, and the times of its drain.
const (
	prefix           = "machineconfiguration.openshift.io/"
	currentConfig    = prefix + "currentConfig"
	DesiredConfig    = prefix + "desiredConfig"
	desiredDrain     = prefix + "desiredDrain"
	lastAppliedDrain = prefix + "lastAppliedDrain"
	State            = prefix + "state"
	reason           = prefix + "reason"

	// The real figures are 90 s for an attempt, 5 s between evictions, and 1 or 5 minutes between attempts.
	drainAttempt  = 4 * time.Second
	evictionRetry = 500 * time.Millisecond
	shortPause    = 500 * time.Millisecond
	longPause     = 2500 * time.Millisecond
)

// Annotations are those of a freshly installed node of a role.
func Annotations(role string) map[string]string {
	config := rendered(role, payload.Initial)
	return map[string]string{
		currentConfig: config, DesiredConfig: config, State: "Done",
		desiredDrain: "uncordon-" + config, lastAppliedDrain: "uncordon-" + config,
	}
}

// updateNode makes the real operator's writes, one by one. It fails only when ctx ends, since that never gives up.
func (c *Controller) updateNode(ctx context.Context, name, config string, release payload.Release) error {
	node, err := c.patch(ctx, name, nodePatch{}.annotate(DesiredConfig, config))
	if err != nil {
		return err
	}
	c.poolEvent(ctx, PoolOf(node.Labels), "SetDesiredConfig", fmt.Sprintf("Targeted node %s to MachineConfig: %s", name, config))
	// The daemon asks for the drain, and only then does the controller cordon the node.
	if err := c.patchEach(ctx, name, nodePatch{}.annotate(State, "Working"), nodePatch{}.annotate(desiredDrain, "drain-"+config)); err != nil {
		return err
	}
	c.event(ctx, name, corev1.EventTypeNormal, "Drain", "Draining node to update config.")
	if err := c.drain(ctx, name); err != nil {
		return err
	}
	// A Degraded mark stays through the reboot.
	if err := c.patchEach(ctx, name, nodePatch{}.annotate(lastAppliedDrain, "drain-"+config)); err != nil {
		return err
	}
	if err := c.reboot(ctx, node, config, release); err != nil {
		return err
	}
	err = c.patchEach(ctx, name,
		nodePatch{}.annotate(desiredDrain, "uncordon-"+config),
		nodePatch{}.cordon(false).annotate(lastAppliedDrain, "uncordon-"+config),
		nodePatch{}.annotate(currentConfig, config).annotate(State, "Done").annotate(reason, ""),
	)
	if err != nil {
		return err
	}
	return c.await(ctx, name, func(now *corev1.Node) bool { return now.Annotations[currentConfig] == config })
}

func (c *Controller) reboot(ctx context.Context, node *corev1.Node, config string, release payload.Release) error {
	if c.Reboot == nil {
		return nil
	}
	c.event(ctx, node.Name, corev1.EventTypeNormal, "Reboot", "Node will reboot into config "+config)
	if err := c.Reboot(ctx, node.Name, release.Kubernetes); err != nil {
		return err
	}
	return c.await(ctx, node.Name, func(now *corev1.Node) bool {
		return kube.NodeReady(now) && now.Status.NodeInfo.BootID != node.Status.NodeInfo.BootID
	})
}

// Restore takes a node back to how it was before the lab had it. It stays cordoned unless the cordon is the lab's.
func Restore(node *corev1.Node) {
	if strings.HasPrefix(node.Annotations[desiredDrain], "drain-") {
		node.Spec.Unschedulable = false
	}
	maps.DeleteFunc(node.Annotations, func(key, _ string) bool { return strings.HasPrefix(key, prefix) || key == kube.OwnedLabel })
}

func (c *Controller) drain(ctx context.Context, name string) error {
	began := time.Now()
	complained := false
	return kube.Until(ctx, func() error {
		// Each attempt cordons, which undoes an uncordon by hand.
		if err := c.patchEach(ctx, name, nodePatch{}.cordon(true)); err != nil {
			return err
		}
		if len(c.Cluster.AllNodes()) == 1 {
			return nil // its pods have nowhere to go
		}
		err := drain.RunNodeDrain(&drain.Helper{
			Ctx: ctx, Client: c.Cluster.Interface, Out: c.Log, ErrOut: c.Log,
			Force: true, IgnoreAllDaemonSets: true, DeleteEmptyDirData: true, GracePeriodSeconds: -1,
			Timeout: drainAttempt, EvictErrorRetryDelay: evictionRetry,
		}, name)
		if err == nil {
			return nil
		}
		if time.Since(began) <= c.drainPatience(name) {
			c.log.Printf("node %s: Drain failed. Waiting 1 minute then retrying. Error message from drain: %v", name, err)
			kube.Sleep(ctx, shortPause)
			return err
		}
		c.log.Printf("node %s: Drain failed. Drain has been failing for more than 10 minutes. Waiting 5 minutes then retrying. Error message from drain: %v", name, err)
		if !complained {
			complaint := fmt.Sprintf("failed to drain node: %s after 1 hour. Please see machine-config-controller logs for more information", name)
			complained = c.patchEach(ctx, name, nodePatch{}.annotate(State, "Degraded").annotate(reason, complaint)) == nil
			c.event(ctx, name, corev1.EventTypeWarning, "FailedToDrain", complaint)
		}
		kube.Sleep(ctx, longPause)
		return err
	})
}

// drainPatience stands for the hour after which the real operator calls a drain failed.
func (c *Controller) drainPatience(node string) time.Duration {
	switch {
	case c.Cluster.Real != nil:
		return 2 * time.Minute // real pods take their time to stop
	case c.heldByFault(node):
		return 15 * time.Second
	case c.ShortDrain:
		return 20 * time.Second
	}
	return 10 * time.Minute
}

func (c *Controller) heldByFault(node string) bool {
	pods, _ := c.Cluster.Pods.List(labels.Everything()) // a cache cannot fail
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool {
		return pod.Spec.NodeName == node && kube.IsFaultPod(pod) && slices.Contains(pod.Spec.Containers[0].Args, "--action=hold")
	})
}

func (c *Controller) await(ctx context.Context, name string, reached func(*corev1.Node) bool) error {
	return kube.Until(ctx, func() error {
		if node, err := c.Cluster.Nodes.Get(name); err != nil || !reached(node) {
			return errors.New("still waiting for the node")
		}
		return nil
	})
}

func (c *Controller) event(ctx context.Context, node, eventType, why, message string) {
	c.Cluster.Event(ctx, corev1.ObjectReference{Kind: "Node", Name: node}, eventType, why, message, time.Now())
}

// poolEvent is in the operator's namespace, although a pool has none.
func (c *Controller) poolEvent(ctx context.Context, pool, why, message string) {
	about := corev1.ObjectReference{Kind: "MachineConfigPool", Namespace: namespace, Name: pool}
	c.Cluster.Event(ctx, about, corev1.EventTypeNormal, why, message, time.Now())
}
