// Package workspace is what a run keeps on a cluster for its faults, its canaries or its pollers: one
// labelled namespace, a Lease that shows the run to be alive, and the pods in it.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const (
	prefix         = "upgradecheck-"
	managedByLabel = "app.kubernetes.io/managed-by"
	// cutAnnotation, with a fault's ID, lists the nodes that may still hold its nftables table.
	cutAnnotation = "upgradecheck/cut-"
	leaseName     = "runner"
	renewEvery    = 3 * time.Second
	// fallbackImage is for clusters with no machine-config daemon, whose image every node has.
	fallbackImage = "busybox:1.37"
)

// Workspace is one run's.
type Workspace struct {
	Run string
	// OnEveryNode lifts the default node selector of OpenShift's projects.
	OnEveryNode bool

	client kubernetes.Interface
	image  string
	// created is the namespace's creation by the cluster's clock, and opened by ours.
	created, opened time.Time
	stopRenewing    context.CancelFunc
}

// New touches nothing. An empty image means the default.
func New(client kubernetes.Interface, run, image string) *Workspace {
	return &Workspace{Run: run, client: client, image: image, stopRenewing: func() {}}
}

// Namespace is its name on the cluster.
func (w *Workspace) Namespace() string { return prefix + w.Run }

// Image is that of its pods, once it is open.
func (w *Workspace) Image() string { return w.image }

// Labels go on all that is in it.
func (w *Workspace) Labels() map[string]string {
	return map[string]string{managedByLabel: "upgradecheck", recording.RunLabel: w.Run}
}

// clusterTime errs on the late side, since creation is stamped to the second.
func (w *Workspace) clusterTime() time.Time {
	return w.created.Add(time.Since(w.opened) + time.Second)
}

// Security is a level of pod security.
type Security string

// Faults need the first, and canaries keep to the second.
const (
	Privileged Security = "privileged"
	Restricted Security = "restricted"
)

// Open creates the namespace, and renews the Lease until Remove.
func (w *Workspace) Open(ctx context.Context, security Security) error {
	w.chooseImage(ctx)
	meta := metav1.ObjectMeta{Name: w.Namespace(), Labels: w.Labels()}
	if security == Privileged || w.OnEveryNode {
		meta.Annotations = map[string]string{"openshift.io/node-selector": ""}
	}
	for _, mode := range []string{"enforce", "audit", "warn"} {
		meta.Labels["pod-security.kubernetes.io/"+mode] = string(security)
	}
	meta.Labels["security.openshift.io/scc.podSecurityLabelSync"] = "false"
	w.opened = time.Now()
	namespace, err := w.client.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: meta}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	w.created = namespace.CreationTimestamp.Time
	leases := w.client.CoordinationV1().Leases(w.Namespace())
	if _, err := leases.Create(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: leaseName, Labels: w.Labels()}}, metav1.CreateOptions{}); err != nil {
		return err
	}
	var life context.Context
	life, w.stopRenewing = context.WithCancel(context.WithoutCancel(ctx))
	go wait.UntilWithContext(life, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, renewEvery)
		defer cancel()
		patch := fmt.Appendf(nil, `{"spec":{"renewTime":%q}}`, time.Now().UTC().Format(metav1.RFC3339Micro))
		_, _ = leases.Patch(ctx, leaseName, types.MergePatchType, patch, metav1.PatchOptions{}) // the next one may get through
	}, renewEvery)
	return nil
}

func (w *Workspace) chooseImage(ctx context.Context) {
	if w.image != "" {
		return
	}
	w.image = fallbackImage
	if daemon, err := w.client.AppsV1().DaemonSets("openshift-machine-config-operator").Get(ctx, "machine-config-daemon", metav1.GetOptions{}); err == nil {
		w.image = daemon.Spec.Template.Spec.Containers[0].Image
	}
}

// NoteCut says on the cluster itself which nodes a cut is about to touch, for a cleanup that has
// no recording. No nodes means that none holds anything of it any more.
func (w *Workspace) NoteCut(ctx context.Context, fault int, nodes ...string) error {
	value := "null"
	if len(nodes) > 0 {
		value = strconv.Quote(strings.Join(nodes, ","))
	}
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{"%s%d":%s}}}`, cutAnnotation, fault, value)
	return poll.Until(ctx, createTimeout, func(ctx context.Context) error {
		_, err := w.client.CoreV1().Namespaces().Patch(ctx, w.Namespace(), types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
}

// Remove undoes every fault and deletes the namespace, most harmful things first. It may be repeated.
// It outwaits an API outage for up to limit.
func (w *Workspace) Remove(ctx context.Context, limit time.Duration) error {
	w.stopRenewing()
	namespaces := w.client.CoreV1().Namespaces()
	var namespace *corev1.Namespace
	err := poll.Until(ctx, limit, func(ctx context.Context) (err error) {
		namespace, err = namespaces.Get(ctx, w.Namespace(), metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return poll.Final(err)
		} else if err != nil {
			return err
		}
		return w.empty(ctx)
	})
	if err != nil {
		return ignoreNotFound(err)
	}
	swept := w.sweep(ctx, namespace)
	return errors.Join(swept, poll.Until(ctx, limit, func(ctx context.Context) error {
		return ignoreNotFound(namespaces.Delete(ctx, namespace.Name, metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(namespace.UID))}))
	}))
}

// Discard deletes a namespace that holds nothing harmful. Its PDB goes first, since a deletion can be slow.
func (w *Workspace) Discard(ctx context.Context, limit time.Duration) error {
	w.stopRenewing()
	return poll.Until(ctx, limit, func(ctx context.Context) error {
		return errors.Join(
			ignoreNotFound(w.client.PolicyV1().PodDisruptionBudgets(w.Namespace()).Delete(ctx, recording.CanaryName, metav1.DeleteOptions{})),
			ignoreNotFound(w.client.CoreV1().Namespaces().Delete(ctx, w.Namespace(), metav1.DeleteOptions{})),
		)
	})
}

// AwaitGone waits for the cluster to finish deleting the namespace.
func (w *Workspace) AwaitGone(ctx context.Context, limit time.Duration) error {
	return poll.Until(ctx, limit, func(ctx context.Context) error {
		_, err := w.client.CoreV1().Namespaces().Get(ctx, w.Namespace(), metav1.GetOptions{})
		if err == nil {
			return fmt.Errorf("namespace %s is still terminating", w.Namespace())
		}
		return ignoreNotFound(err)
	})
}

// empty does not leave it to the namespace controller, which is slow and may be down.
func (w *Workspace) empty(ctx context.Context) error {
	now := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	all := metav1.ListOptions{}
	return errors.Join(
		w.client.PolicyV1().PodDisruptionBudgets(w.Namespace()).DeleteCollection(ctx, now, all),
		w.client.BatchV1().Jobs(w.Namespace()).DeleteCollection(ctx, now, all),
		w.client.CoreV1().Pods(w.Namespace()).DeleteCollection(ctx, now, all),
	)
}

// sweep removes the tables of cuts whose pods were not seen to finish.
func (w *Workspace) sweep(ctx context.Context, namespace *corev1.Namespace) (err error) {
	for key, nodes := range namespace.Annotations {
		id, isCut := strings.CutPrefix(key, cutAnnotation)
		fault, notNumber := strconv.Atoi(id)
		if !isCut || notNumber != nil || namespace.DeletionTimestamp != nil {
			continue
		}
		w.chooseImage(ctx)
		for node := range strings.SplitSeq(nodes, ",") {
			pod, failed := w.create(ctx, node, Task{Action: "sweep", Fault: fault})
			if failed == nil {
				_, failed = pod.Proof(ctx, createTimeout)
			}
			if failed != nil {
				err = errors.Join(err, fmt.Errorf("nftables table upgradecheck_%s_%d may be left, and cuts nothing once its time is up: %w", w.Run, fault, failed))
			}
		}
	}
	return err
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
