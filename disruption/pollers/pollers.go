// Package pollers keeps a pod on each node that probes from inside the cluster, and records its samples. It never judges.
package pollers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	listers "k8s.io/client-go/listers/core/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/redact"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

const (
	startTimeout  = 5 * time.Minute
	removeTimeout = 2 * time.Minute
	// outlive is how long the pods go on without the runner. An outage of the API that is longer ends them too.
	outlive = 20 * time.Minute

	shortestInterval = 250 * time.Millisecond
	// intervalPerNode keeps all pollers together to 50 samples a second of each backend.
	intervalPerNode = 20 * time.Millisecond
)

// Pollers are one run's. A nil one does nothing.
type Pollers struct {
	cluster   *cluster.Cluster
	workspace *workspace.Workspace
	interval  time.Duration
	// nodes are those that were ready at the start.
	nodes []string
	pods  listers.PodNamespaceLister
	out   *recording.Writer
	// stop is nil until there is something to remove.
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	readers map[string]*reader
}

// Prepare changes nothing.
func Prepare(ctx context.Context, c *cluster.Cluster, image string) (*Pollers, error) {
	err := c.Require(ctx, slices.Concat(
		cluster.Allow("", "namespaces", "create", "get", "delete"), cluster.Allow("coordination.k8s.io", "leases", "create", "patch"),
		cluster.Allow("batch", "jobs", "create", "patch"), cluster.Allow("apps", "daemonsets", "create"),
		cluster.Allow("", "pods", "patch"), []cluster.Permission{{Verb: "get", Resource: "pods", Subresource: "log"}},
		[]cluster.Permission{{Verb: "delete", Group: "policy", Resource: "poddisruptionbudgets", Name: recording.CanaryName}},
	)...)
	if err != nil {
		return nil, fmt.Errorf("--probe-from-cluster: %w", err)
	}
	nodes, err := c.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{LabelSelector: corev1.LabelOSStable + "=linux"})
	if err != nil {
		return nil, err
	}
	p := &Pollers{cluster: c, workspace: workspace.New(c.Kubernetes, utilrand.String(8), image), readers: map[string]*reader{}}
	p.workspace.OnEveryNode = true
	p.interval = max(shortestInterval, time.Duration(len(nodes.Items))*intervalPerNode)
	for _, node := range nodes.Items {
		if !timeline.NodeUnready(&node) {
			p.nodes = append(p.nodes, node.Name)
		}
	}
	if len(p.nodes) == 0 {
		return nil, errors.New("--probe-from-cluster: no Linux node is ready")
	}
	return p, nil
}

// Endpoints are for the recording's header.
func (p *Pollers) Endpoints() []recording.Endpoint {
	if p == nil {
		return nil
	}
	endpoints := recording.InCluster()
	for i := range endpoints {
		endpoints[i].IntervalSeconds = p.interval.Seconds()
		if endpoints[i].Name == recording.InClusterPods && len(p.nodes) == 1 {
			endpoints[i].Absent = "the cluster has only one ready node"
		}
	}
	return endpoints
}

// Start returns once every ready node has reached every backend. Stop must follow, also after an error.
func (p *Pollers) Start(ctx context.Context, out *recording.Writer) error {
	if p == nil {
		return nil
	}
	var life context.Context
	life, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	p.out = out
	if err := p.create(ctx); err != nil {
		return fmt.Errorf("creating the pollers: %w", err)
	}
	created := time.Now()
	p.running.Go(func() {
		wait.UntilWithContext(life, func(ctx context.Context) { p.extend(ctx, time.Since(created)) }, time.Minute)
	})
	p.watchPods(life)
	if err := poll.Until(ctx, startTimeout, p.allReached); err != nil {
		return fmt.Errorf("the pollers do not work, so no upgrade was begun: %w", cmp.Or(ctx.Err(), err))
	}
	return nil
}

func (p *Pollers) create(ctx context.Context) error {
	if err := p.workspace.Open(ctx, workspace.Restricted); err != nil {
		return err
	}
	namespace := p.workspace.Namespace()
	timer, err := p.cluster.Kubernetes.BatchV1().Jobs(namespace).Create(ctx, p.timer(), metav1.CreateOptions{})
	if err != nil {
		return err
	}
	_, err = p.cluster.Kubernetes.AppsV1().DaemonSets(namespace).Create(ctx, p.daemonSet(timer), metav1.CreateOptions{})
	return err
}

func (p *Pollers) extend(ctx context.Context, age time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	patch := fmt.Appendf(nil, `{"spec":{"activeDeadlineSeconds":%d}}`, int((age + outlive).Seconds()))
	_, _ = p.cluster.Kubernetes.BatchV1().Jobs(p.workspace.Namespace()).Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{}) // the next one may get through
}

// allReached keeps a network policy or a wrong image from showing only hours later.
func (p *Pollers) allReached(context.Context) error {
	for _, pod := range p.listPods() {
		for _, container := range pod.Status.ContainerStatuses {
			if waiting := container.State.Waiting; waiting != nil && (components.PullFails(container) || components.CrashLooping(container)) {
				return poll.Final(fmt.Errorf("pod %s, of image %s, is in %s (%s)", pod.Name, p.workspace.Image(), waiting.Reason, redact.Text(waiting.Message)))
			}
		}
	}
	for _, node := range p.nodes {
		for _, endpoint := range p.Endpoints() {
			if why := p.readerOf(node).whyUnreached(endpoint.Name); why != "" && endpoint.Absent == "" {
				return fmt.Errorf("%s is not reached from %s: %s", endpoint.Name, node, why)
			}
		}
	}
	return nil
}

// Stop records the samples that it still holds, and deletes the pollers' namespace.
func (p *Pollers) Stop(ctx context.Context) error {
	if p == nil || p.stop == nil {
		return nil
	}
	p.stop()
	p.running.Wait()
	for _, r := range p.readers {
		r.flush()
	}
	return p.workspace.Discard(ctx, removeTimeout)
}
