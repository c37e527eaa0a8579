// Package machineconfig stands in for the machine-config operator: it renders
// a config for each release and takes the nodes of each pool to it.
package machineconfig

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// RequiredLabel marks the pools that the operator waits for before it reports a version.
const RequiredLabel = "operator.machineconfiguration.openshift.io/required-for-upgrade"

const namespace = "openshift-machine-config-operator"

// Controller is the Extension of the machine-config operator.
type Controller struct {
	Cluster *kube.Cluster
	Log     io.Writer
	// Reboot is nil where the nodes are real.
	Reboot func(ctx context.Context, node, kubernetesVersion string) error
	// ShortDrain marks a node Degraded once its drain has lasted seconds, and not minutes.
	ShortDrain bool

	log *log.Logger

	mu       sync.Mutex
	release  payload.Release
	pools    []mcfgv1.MachineConfigPool
	listed   time.Time
	updating map[string]bool
}

// Pool is the object for the nodes of a role, as installed.
func Pool(role string) *mcfgv1.MachineConfigPool {
	pool := &mcfgv1.MachineConfigPool{ObjectMeta: metav1.ObjectMeta{Name: role}}
	pool.Spec.NodeSelector = &metav1.LabelSelector{MatchLabels: map[string]string{kube.RoleLabel(role): ""}}
	pool.Spec.Configuration.Name = rendered(role, payload.Initial)
	if role == "master" {
		pool.Labels = map[string]string{RequiredLabel: ""}
	}
	return pool
}

// RealPool is Pool for a cluster that labels only its control-plane nodes.
func RealPool(role string) *mcfgv1.MachineConfigPool {
	pool := Pool(role)
	has := metav1.LabelSelectorOpDoesNotExist
	if role == "master" {
		has = metav1.LabelSelectorOpExists
	}
	pool.Spec.NodeSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: kube.RoleLabel("control-plane"), Operator: has}}}
	return pool
}

// The one custom pool that a lab may have. No real node has its label.
const (
	CustomPool      = "lab-infra"
	CustomPoolLabel = "node-role.kubernetes.io/" + CustomPool
)

// PoolOf names the pool of a node with some labels: master beats a custom pool, which beats worker.
func PoolOf(labels map[string]string) string {
	if _, master := labels[kube.RoleLabel("control-plane")]; master {
		return "master"
	}
	if _, custom := labels[CustomPoolLabel]; custom {
		return CustomPool
	}
	return "worker"
}

func rendered(pool string, release payload.Release) string {
	return fmt.Sprintf("rendered-%s-%.8x", pool, sha256.Sum256([]byte(pool+release.Version)))
}

// Sync sets the release, and says whether the required pools are on it and no pool is Degraded.
func (c *Controller) Sync(_ context.Context, release payload.Release) (bool, *operator.Problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.release = release
	done := len(c.pools) > 0
	for _, pool := range c.pools {
		if s := pool.Status; s.DegradedMachineCount > 0 {
			return false, &operator.Problem{Reason: "RequiredPoolsFailed", Message: fmt.Sprintf(
				"Unable to apply %s: error during syncRequiredMachineConfigPools: error MachineConfigPool %s is not ready, retrying. Status: (pool degraded: true total: %d, ready %d, updated: %d, unavailable: %d)",
				release.Version, pool.Name, s.MachineCount, s.ReadyMachineCount, s.UpdatedMachineCount, s.UnavailableMachineCount)}
		}
		if _, required := pool.Labels[RequiredLabel]; required && pool.Status.Configuration.Name != rendered(pool.Name, release) {
			done = false
		}
	}
	return done, nil
}

// Run reconciles the pools until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	c.log = log.New(c.Log, "", log.LstdFlags|log.LUTC)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := c.syncPools(ctx); err != nil {
			c.log.Printf("syncing pools: %v", err)
		}
	}, 2*kube.Tick)
}

func (c *Controller) syncPools(ctx context.Context) error {
	c.mu.Lock()
	release := c.release
	c.mu.Unlock()
	if release == (payload.Release{}) || c.resting(release) {
		return nil
	}
	list, err := c.Cluster.Machine.MachineConfigPools().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for i := range list.Items {
		if err := c.syncPool(ctx, &list.Items[i], release); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pools = list.Items
	c.listed = time.Now()
	return nil
}

// resting says whether a pass can be left out: a moment ago, every pool was on the release and whole.
func (c *Controller) resting(release payload.Release) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	busy := slices.ContainsFunc(c.pools, func(pool mcfgv1.MachineConfigPool) bool {
		return pool.Status.Configuration.Name != rendered(pool.Name, release) || pool.Status.UnavailableMachineCount > 0
	})
	return !busy && time.Since(c.listed) < time.Second
}

func (c *Controller) syncPool(ctx context.Context, pool *mcfgv1.MachineConfigPool, release payload.Release) error {
	client := c.Cluster.Machine.MachineConfigPools()
	target := rendered(pool.Name, release)
	if pool.Spec.Configuration.Name != target {
		if err := c.awaitOwnConfigs(ctx, pool); err != nil {
			return err
		}
		pool.Spec.Configuration.Name = target
		updated, err := client.Update(ctx, pool, metav1.UpdateOptions{})
		if err != nil {
			return err
		}
		*pool = *updated
		c.poolEvent(ctx, pool.Name, "RenderedConfigGenerated", target+" successfully generated")
	}
	have := pool.Status.DeepCopy()
	setStatus(pool, c.members(pool.Name))
	if !equality.Semantic.DeepEqual(*have, pool.Status) {
		if _, err := client.UpdateStatus(ctx, pool, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	if !pool.Spec.Paused {
		c.startNodes(ctx, pool, release)
	}
	return nil
}

// awaitOwnConfigs is the blip of a new controller, which will not render until every generated MachineConfig is its own.
func (c *Controller) awaitOwnConfigs(ctx context.Context, pool *mcfgv1.MachineConfigPool) error {
	message := fmt.Sprintf("Failed to render configuration for pool %s: Ignoring MC 01-%[1]s-kubelet generated by older version", pool.Name)
	setCondition(&pool.Status, mcfgv1.MachineConfigPoolRenderDegraded, true, "", message)
	setCondition(&pool.Status, mcfgv1.MachineConfigPoolDegraded, true, "", "")
	updated, err := c.Cluster.Machine.MachineConfigPools().UpdateStatus(ctx, pool, metav1.UpdateOptions{})
	if err != nil {
		return err
	}
	*pool = *updated
	return nil
}

// members are in the order of their turns: by zone and then by age, with the operator's own node last.
func (c *Controller) members(pool string) []*corev1.Node {
	nodes := slices.DeleteFunc(c.Cluster.AllNodes(), func(node *corev1.Node) bool {
		return PoolOf(node.Labels) != pool || node.Annotations[currentConfig] == ""
	})
	hostsOperator := map[string]int{}
	for _, pod := range c.Cluster.PodsOf(namespace, "machine-config-operator") {
		hostsOperator[pod.Spec.NodeName] = 1
	}
	slices.SortFunc(nodes, func(a, b *corev1.Node) int {
		return cmp.Or(
			hostsOperator[a.Name]-hostsOperator[b.Name],
			strings.Compare(a.Labels[corev1.LabelTopologyZone], b.Labels[corev1.LabelTopologyZone]),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			strings.Compare(a.Name, b.Name),
		)
	})
	return nodes
}

// startNodes begins as many updates as maxUnavailable leaves room for. A node
// that someone else cordoned uses that room up, without any error.
func (c *Controller) startNodes(ctx context.Context, pool *mcfgv1.MachineConfigPool, release payload.Release) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Read under the lock, or a node that has just finished would look interrupted, and reboot again.
	nodes := c.members(pool.Name)
	room, _ := intstr.GetScaledValueFromIntOrPercent(intstr.ValueOrDefault(pool.Spec.MaxUnavailable, intstr.FromInt32(1)), len(nodes), false)
	room = max(room, 1)
	var candidates, interrupted []string
	for _, node := range nodes {
		if !c.updating[node.Name] && node.Annotations[DesiredConfig] != node.Annotations[currentConfig] {
			interrupted = append(interrupted, node.Name) // by a restart of this process
		}
		if c.updating[node.Name] || unavailable(node) {
			room--
		} else if node.Annotations[DesiredConfig] != pool.Spec.Configuration.Name {
			candidates = append(candidates, node.Name)
		}
	}
	if c.updating == nil {
		c.updating = map[string]bool{}
	}
	for _, name := range append(interrupted, candidates[:max(0, min(room, len(candidates)))]...) {
		c.updating[name] = true
		go func() {
			if err := c.updateNode(ctx, name, rendered(pool.Name, release), release); err != nil {
				c.log.Printf("node %s: %v", name, err)
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.updating, name)
		}()
	}
}

func unavailable(node *corev1.Node) bool {
	return node.Spec.Unschedulable || !kube.NodeReady(node) || node.Annotations[DesiredConfig] != node.Annotations[currentConfig]
}
