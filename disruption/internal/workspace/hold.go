package workspace

import (
	"context"
	"errors"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
)

const holdLabel = "upgradecheck/hold"

// HoldLife is how long a Hold outlives its last Extend. Its Job then ends it, with no runner needed.
const HoldLife = 5 * time.Minute

// Hold is an unprivileged pod on a node, which a PDB can keep there.
type Hold struct {
	w       *Workspace
	name    string
	created time.Time
}

// StageHold returns once the pod runs. It holds nothing until Arm.
func (w *Workspace) StageHold(ctx context.Context, node string, fault int) (*Hold, error) {
	h := &Hold{w: w, name: fmt.Sprintf("hold-%d", fault), created: time.Now()}
	template := corev1.PodTemplateSpec{ObjectMeta: h.meta(), Spec: w.podSpec(node, corev1.Container{
		Command: shell(`trap 'exit 0' TERM; while :; do sleep 3600 & wait; done`, agentName), Args: arguments("action", "hold"),
	})}
	template.Name = ""
	job := &batchv1.Job{ObjectMeta: h.meta(), Spec: batchv1.JobSpec{Template: template, BackoffLimit: new(int32(0)), ActiveDeadlineSeconds: new(int64(HoldLife.Seconds()))}}
	if _, err := w.client.BatchV1().Jobs(w.Namespace()).Create(ctx, job, metav1.CreateOptions{}); err != nil {
		return nil, err
	}
	return h, poll.Until(ctx, startTimeout, func(ctx context.Context) error {
		_, err := h.Pod(ctx)
		return err
	})
}

func (h *Hold) meta() metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: h.name, Labels: h.w.Labels()}
	meta.Labels[holdLabel] = h.name
	return meta
}

// ErrNoPod is Pod's error when there is none.
var ErrNoPod = errors.New("the pod that should hold the drain is not there")

// Pod names the pod, if it runs.
func (h *Hold) Pod(ctx context.Context) (string, error) {
	pods, err := h.w.client.CoreV1().Pods(h.w.Namespace()).List(ctx, metav1.ListOptions{LabelSelector: holdLabel + "=" + h.name})
	if err != nil {
		return "", err
	}
	if len(pods.Items) == 0 || pods.Items[0].DeletionTimestamp != nil {
		return "", ErrNoPod
	}
	return h.w.Namespace() + "/" + pods.Items[0].Name, started(&pods.Items[0])
}

// Arm creates the PDB.
func (h *Hold) Arm(ctx context.Context) error {
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: h.meta(), Spec: policyv1.PodDisruptionBudgetSpec{
		MinAvailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: map[string]string{holdLabel: h.name}},
	}}
	return poll.Until(ctx, createTimeout, func(ctx context.Context) error {
		if _, err := h.w.client.PolicyV1().PodDisruptionBudgets(h.w.Namespace()).Create(ctx, budget, metav1.CreateOptions{}); !apierrors.IsAlreadyExists(err) {
			return err
		}
		return nil
	})
}

// Extend has the Job end the pod after some more time, and no sooner.
func (h *Hold) Extend(ctx context.Context, more time.Duration) error {
	patch := fmt.Appendf(nil, `{"spec":{"activeDeadlineSeconds":%d}}`, int64((time.Since(h.created)+more).Seconds())+2)
	return poll.Until(ctx, createTimeout, func(ctx context.Context) error {
		_, err := h.w.client.BatchV1().Jobs(h.w.Namespace()).Patch(ctx, h.name, types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
}

// Release lets the drain go on.
func (h *Hold) Release(ctx context.Context) error {
	now := metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
	return poll.Until(ctx, createTimeout, func(ctx context.Context) error {
		return errors.Join(
			ignoreNotFound(h.w.client.PolicyV1().PodDisruptionBudgets(h.w.Namespace()).Delete(ctx, h.name, now)),
			ignoreNotFound(h.w.client.BatchV1().Jobs(h.w.Namespace()).Delete(ctx, h.name, now)),
		)
	})
}
