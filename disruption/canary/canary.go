// Package canary keeps small workloads on a cluster through its upgrade, and records how they are. It never judges.
package canary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/e2e-framework/klient"
	"sigs.k8s.io/e2e-framework/klient/k8s"
	"sigs.k8s.io/e2e-framework/klient/wait"

	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

const (
	startTimeout  = 5 * time.Minute
	removeTimeout = 2 * time.Minute
	lookTimeout   = 2 * time.Second
)

// Canaries are one run's. A nil one does nothing.
type Canaries struct {
	cluster         *cluster.Cluster
	client          klient.Client
	workspace       *workspace.Workspace
	made            []k8s.Object
	minAvailable    int32
	opened, started bool
}

// Prepare changes nothing. An empty image means the default.
func Prepare(ctx context.Context, c *cluster.Cluster, image string) (*Canaries, error) {
	err := c.Require(ctx, slices.Concat(
		cluster.Allow("", "namespaces", "create", "get", "delete"), cluster.Allow("coordination.k8s.io", "leases", "create", "patch"),
		cluster.Allow("policy", "poddisruptionbudgets", "create"), []cluster.Permission{{Verb: "delete", Group: "policy", Resource: "poddisruptionbudgets", Name: recording.CanaryName}},
		own("", "configmaps"), own("", "secrets"), own("apps", "deployments"), own("apps", "daemonsets"), own("apps", "statefulsets"),
	)...)
	if err != nil {
		return nil, fmt.Errorf("canaries: %w", err)
	}
	client, err := klient.New(c.REST)
	return &Canaries{cluster: c, client: client, workspace: workspace.New(c.Kubernetes, utilrand.String(8), image)}, err
}

func own(group, resource string) []cluster.Permission {
	return []cluster.Permission{{Verb: "create", Group: group, Resource: resource}, {Verb: "get", Group: group, Resource: resource, Name: recording.CanaryName}}
}

// Create returns once all are ready, and records how they are then. Remove must follow, also after an error.
func (c *Canaries) Create(ctx context.Context, out *recording.Writer) error {
	if c == nil {
		return nil
	}
	c.opened = true
	if err := c.workspace.Open(ctx, workspace.Restricted); err != nil {
		return fmt.Errorf("creating the canaries' namespace: %w", err)
	}
	objects, err := c.objects(ctx)
	if err != nil {
		return err
	}
	budget := objects[len(objects)-1]
	for _, object := range objects[:len(objects)-1] {
		c.made = append(c.made, object.DeepCopyObject().(k8s.Object))
		if err := c.client.Resources().Create(ctx, object); err != nil {
			return fmt.Errorf("creating the canaries: %w", err)
		}
	}
	look, err := c.await(ctx, startTimeout, c.cannotStart)
	if err != nil {
		return fmt.Errorf("the canaries did not start, so no upgrade was begun: %w", cmp.Or(ctx.Err(), err))
	}
	// With one node to run on, the replacement of an evicted pod would have none, and the PDB would hold the drain for good.
	if c.daemons(ctx) > 1 {
		if err := c.client.Resources().Create(ctx, budget); err != nil {
			return fmt.Errorf("creating the canaries' PDB: %w", err)
		}
		c.minAvailable = 1
	}
	look.MinAvailable = c.minAvailable
	c.started = true
	out.Append(recording.Entry{Type: recording.TypeCanaries, Canaries: look})
	return nil
}

// daemons counts the uncordoned nodes that the DaemonSet runs on, which are those that the Deployment may use.
func (c *Canaries) daemons(ctx context.Context) (n int) {
	var pods corev1.PodList
	var nodes corev1.NodeList
	if c.client.Resources(c.workspace.Namespace()).List(ctx, &pods) != nil || c.client.Resources().List(ctx, &nodes) != nil {
		return 0
	}
	for _, node := range nodes.Items {
		if !node.Spec.Unschedulable && slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Spec.NodeName == node.Name }) {
			n++
		}
	}
	return n
}

// cannotStart finds what no waiting will mend.
func (c *Canaries) cannotStart(ctx context.Context) error {
	var pods corev1.PodList
	_ = c.client.Resources(c.workspace.Namespace()).List(ctx, &pods) // the next look may get through
	for _, pod := range pods.Items {
		for _, container := range pod.Status.ContainerStatuses {
			if w := container.State.Waiting; w != nil && slices.Contains([]string{"ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "CrashLoopBackOff"}, w.Reason) {
				return fmt.Errorf("pod %s, of image %s, is in %s (%s); --canary-image names an image with sh and sleep", pod.Name, c.workspace.Image(), w.Reason, redact.Text(w.Message))
			}
		}
	}
	return nil
}

// Inspect records how they are, once all are ready or limit has passed. It looks once even if ctx has ended.
func (c *Canaries) Inspect(ctx context.Context, out *recording.Writer, limit time.Duration, final bool) {
	if c == nil || !c.started {
		return
	}
	look, _ := c.await(ctx, limit, func(context.Context) error { return nil }) // the look says what is not ready
	look.Final = final
	out.Append(recording.Entry{Type: recording.TypeCanaries, Canaries: look})
}

// await returns the last look, and why that was not of ready canaries.
func (c *Canaries) await(ctx context.Context, limit time.Duration, hopeless func(context.Context) error) (look *recording.Canaries, err error) {
	var unready error
	ready := func(ctx context.Context) (bool, error) {
		look = c.look(ctx)
		unready = nil
		if look.Error != "" {
			unready = errors.New(look.Error)
		}
		for _, canary := range look.Objects {
			if !canary.Ready && canary.UID != "" {
				unready = fmt.Errorf("the %s in namespace %s is not ready", canary.Kind, look.Namespace)
			}
		}
		if unready == nil {
			return true, nil
		}
		return false, hopeless(ctx)
	}
	if done, _ := ready(ctx); !done && limit > 0 && ctx.Err() == nil {
		err = wait.For(ready, wait.WithContext(ctx), wait.WithTimeout(limit), wait.WithInterval(500*time.Millisecond))
	}
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		err = unready
	}
	return look, err
}

func (c *Canaries) look(ctx context.Context) *recording.Canaries {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookTimeout)
	defer cancel()
	look := &recording.Canaries{Namespace: c.workspace.Namespace(), MinAvailable: c.minAvailable}
	for _, made := range c.made {
		// An empty object, since decoding into a full one would keep what has since been removed.
		object := reflect.New(reflect.TypeOf(made).Elem()).Interface().(k8s.Object)
		var canary recording.Canary
		if err := c.client.Resources().Get(ctx, made.GetName(), made.GetNamespace(), object); err == nil {
			canary = describe(object)
		} else if !apierrors.IsNotFound(err) {
			look.Objects = nil
			look.Error = redact.Text(err.Error())
			return look
		}
		canary.Kind = made.GetObjectKind().GroupVersionKind().Kind
		look.Objects = append(look.Objects, canary)
	}
	return look
}

// Remove deletes their namespace, and leaves it to the cluster to finish that.
func (c *Canaries) Remove(ctx context.Context) error {
	if c == nil || !c.opened {
		return nil
	}
	return c.workspace.Discard(ctx, removeTimeout)
}
