package disruption

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// orderLife is how long a single node has to pick its order up.
const orderLife = time.Minute

// kill sends SIGKILL from the node. Deleting the pod, even with no grace, sends SIGTERM first, and the lease is released.
type kill struct{ nodePods }

func init() { methods[fault.KillCVO] = newKill }

func newKill(s *injection) method {
	s.record.Mode = cmp.Or(s.Mode, "hard")
	if s.Mode == "graceful" {
		return gracefulKill{s}
	}
	return &kill{nodePods{injection: s, task: workspace.Task{Action: "kill"}}}
}

func (k *kill) check(ctx context.Context) error {
	if err := k.checkCVO(ctx); err != nil {
		return err
	}
	return k.planOnRole(ctx, "control-plane")
}

func (k *kill) inject(ctx context.Context) (string, error) {
	defer k.dismiss(ctx)
	target, err := k.leader(ctx)
	if err != nil {
		return "", err
	}
	pods, err := k.ready(ctx, target.Spec.NodeName)
	if err != nil {
		return "", err
	}
	k.hit(0, 0, target.Spec.NodeName)
	err = pods[0].Order(ctx, workspace.Order{Container: target.container, Within: orderLife})
	if err == nil {
		_, err = pods[0].Proof(ctx, 2*orderLife)
	}
	if err != nil {
		return "", k.failed(err)
	}
	k.record.To = k.in.out.Now()
	k.begun.raise()
	return k.prove(ctx, target)
}

func (k *kill) prove(ctx context.Context, target leader) (string, error) {
	err := k.until(ctx, func(ctx context.Context) error {
		lease, err := k.in.cluster.CVOLock(ctx)
		if err != nil {
			return err
		}
		if ptr.Deref(lease.Spec.HolderIdentity, "") == "" {
			return poll.Final(errors.New("the lease was released, so its holder was not killed outright"))
		}
		pod, err := k.in.cluster.Kubernetes.CoreV1().Pods(target.Namespace).Get(ctx, target.Name, metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			return poll.Final(errors.New("its pod was replaced before the exit code could be seen"))
		} else if err != nil {
			return err
		}
		for _, c := range pod.Status.ContainerStatuses {
			for _, exit := range []*corev1.ContainerStateTerminated{c.State.Terminated, c.LastTerminationState.Terminated} {
				if exit != nil && strings.HasSuffix(exit.ContainerID, target.container) && exit.ExitCode == 137 {
					return nil
				}
			}
		}
		return errors.New("the container was not seen to exit with code 137")
	})
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("the container of pod %s exited with code 137, and %s did not release the lease", target.Name, target.identity), nil
}

// gracefulKill deletes the pod.
type gracefulKill struct{ *injection }

func (k gracefulKill) permissions() []cluster.Permission {
	return append(cluster.Allow("coordination.k8s.io", "leases", "get"), cluster.Permission{Verb: "delete", Resource: "pods", Namespace: acknowledgement.Namespace})
}

func (k gracefulKill) check(ctx context.Context) error { return k.checkCVO(ctx) }

func (k gracefulKill) inject(ctx context.Context) (proof string, err error) {
	target, err := k.leader(ctx)
	if err != nil {
		return "", err
	}
	k.hit(0, 0, target.Spec.NodeName)
	if err := k.deletePod(ctx, target.Pod); err != nil {
		k.missed()
		return "", err
	}
	k.record.To = k.in.out.Now()
	k.begun.raise()
	return fmt.Sprintf("pod %s (UID %s) was deleted%s", target.Name, target.UID, k.replacement(ctx, target.Pod, []corev1.Pod{*target.Pod})), nil
}
