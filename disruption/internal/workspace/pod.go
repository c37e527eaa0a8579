package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

const (
	// createTimeout covers a new namespace's wait for its service account.
	createTimeout = time.Minute
	startTimeout  = 3 * time.Minute
)

// Pod is a fault pod.
type Pod struct {
	Node string
	w    *Workspace
	name string
}

// Declined is a fault pod's own word that it did nothing, and why.
type Declined string

func (d Declined) Error() string { return string(d) }

// Stage returns once a pod runs on the node, has found that it can do its task there, and awaits its order.
func (w *Workspace) Stage(ctx context.Context, node string, task Task) (*Pod, error) {
	p, err := w.create(ctx, node, task)
	if err != nil {
		return nil, err
	}
	return p, p.named(poll.Until(ctx, startTimeout, func(ctx context.Context) error {
		pod, err := p.get(ctx)
		if err != nil {
			return err
		}
		if _, ended, err := outcome(pod); ended {
			return poll.Final(cmp.Or(err, errors.New("it ended before it had an order")))
		}
		return started(pod)
	}))
}

func (w *Workspace) create(ctx context.Context, node string, task Task) (*Pod, error) {
	p := &Pod{Node: node, w: w}
	return p, p.named(poll.Until(ctx, createTimeout, func(ctx context.Context) error {
		pod, err := w.client.CoreV1().Pods(w.Namespace()).Create(ctx, w.agentPod(node, task), metav1.CreateOptions{})
		if err == nil {
			p.name = pod.Name
		}
		return err
	}))
}

func (p *Pod) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the fault pod on %s: %w", p.Node, err)
}

func started(pod *corev1.Pod) error {
	if timeline.PodReady(pod) {
		return nil
	}
	for _, c := range pod.Status.ContainerStatuses {
		if waiting := c.State.Waiting; waiting != nil && (waiting.Reason == "ImagePullBackOff" || waiting.Reason == "InvalidImageName") {
			return poll.Final(fmt.Errorf("image %s cannot be pulled (%s); name another with --fault-image", pod.Spec.Containers[0].Image, redact.Text(waiting.Message)))
		}
	}
	return fmt.Errorf("it has not started, and is %s", pod.Status.Phase)
}

func (p *Pod) get(ctx context.Context) (*corev1.Pod, error) {
	pod, err := p.w.client.CoreV1().Pods(p.w.Namespace()).Get(ctx, p.name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		err = poll.Final(errors.New("it was deleted before it gave its proof"))
	}
	return pod, err
}

// Waiting says whether the pod is still there to take an order. A drain or a reboot may have ended it.
func (p *Pod) Waiting(ctx context.Context) bool {
	pod, err := p.get(ctx)
	return err == nil && pod.DeletionTimestamp == nil && timeline.PodReady(pod) && pod.Annotations[orderAnnotation] == ""
}

// Order sets the pod off.
func (p *Pod) Order(ctx context.Context, order Order) error {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, orderAnnotation, p.w.orderText(order))
	return p.named(poll.Until(ctx, order.Within, func(ctx context.Context) error {
		_, err := p.w.client.CoreV1().Pods(p.w.Namespace()).Patch(ctx, p.name, types.MergePatchType, patch, metav1.PatchOptions{})
		if apierrors.IsNotFound(err) {
			return poll.Final(Declined("it was deleted before it had its order"))
		}
		return err
	}))
}

// Proof waits for the pod to end.
func (p *Pod) Proof(ctx context.Context, limit time.Duration) (proof Proof, err error) {
	err = poll.Until(ctx, limit, func(ctx context.Context) error {
		pod, err := p.get(ctx)
		if err != nil {
			return err
		}
		var ended bool
		proof, ended, err = outcome(pod)
		if !ended {
			return errors.New("it has given no proof")
		}
		if err != nil {
			return poll.Final(err)
		}
		return nil
	})
	return proof, p.named(err)
}

func outcome(pod *corev1.Pod) (proof Proof, ended bool, err error) {
	for _, c := range pod.Status.ContainerStatuses {
		exit := c.State.Terminated
		switch {
		case exit == nil:
			continue
		case json.Unmarshal([]byte(exit.Message), &proof) != nil:
			err = fmt.Errorf("it exited with code %d (%s), and its image needs sh and chroot: %s", exit.ExitCode, exit.Reason, redact.Text(exit.Message))
		case proof.Error != "" && exit.ExitCode == 1:
			err = Declined(proof.Error)
		case proof.Error != "":
			err = fmt.Errorf("%s (exit code %d)", proof.Error, exit.ExitCode)
		}
		return proof, true, err
	}
	if timeline.PodFinished(pod) {
		return proof, true, fmt.Errorf("it is %s with no proof: %s %s", pod.Status.Phase, pod.Status.Reason, pod.Status.Message)
	}
	return proof, false, nil
}

// Dismiss deletes the pod, which ends a cut that it has made. What it cannot delete goes with the workspace.
func (p *Pod) Dismiss(ctx context.Context) {
	_ = p.w.client.CoreV1().Pods(p.w.Namespace()).Delete(ctx, p.name, metav1.DeleteOptions{})
}

// RestrictedContext is what restricted pod security asks of a pod.
func RestrictedContext(c *cluster.Cluster) *corev1.PodSecurityContext {
	restricted := &corev1.PodSecurityContext{RunAsNonRoot: new(true)}
	// OpenShift fills these in, and refuses others.
	if !c.HasGroup("security.openshift.io") {
		restricted.RunAsUser = new(int64(65534))
		restricted.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
	return restricted
}
