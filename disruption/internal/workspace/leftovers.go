package workspace

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// silence is how long a runner must fail to renew its Lease to be taken for dead.
const silence = 5 * renewEvery

// Find lists the workspaces on a cluster. A namespace is one only if both its labels and its name say so.
func Find(ctx context.Context, client kubernetes.Interface, image string) ([]*Workspace, error) {
	list, err := client.CoreV1().Namespaces().List(ctx, metav1.ListOptions{LabelSelector: managedByLabel + "=upgradecheck," + recording.RunLabel})
	if err != nil {
		return nil, err
	}
	var found []*Workspace
	for _, namespace := range list.Items {
		if w := New(client, namespace.Labels[recording.RunLabel], image); w.Namespace() == namespace.Name {
			w.recallImage(ctx)
			found = append(found, w)
		}
	}
	return found, nil
}

// recallImage trusts only an image that has been let run with full privileges already.
func (w *Workspace) recallImage(ctx context.Context) {
	pods, err := w.client.CoreV1().Pods(w.Namespace()).List(ctx, metav1.ListOptions{})
	if err != nil || w.image != "" {
		return
	}
	for _, pod := range pods.Items {
		if c := pod.Spec.Containers[0]; c.SecurityContext != nil && ptr.Deref(c.SecurityContext.Privileged, false) {
			w.image = c.Image
		}
	}
}

var errSilent = errors.New("the lease is not renewed")

// Alive watches for a renewal instead of reading its time, so that no two clocks need agree.
// A time in which we could not look does not count as silence.
func (w *Workspace) Alive(ctx context.Context) (bool, error) {
	var first *metav1.MicroTime
	looked := false
	err := poll.Until(ctx, silence, func(attempt context.Context) error {
		lease, err := w.client.CoordinationV1().Leases(w.Namespace()).Get(attempt, leaseName, metav1.GetOptions{})
		switch {
		case ignoreNotFound(err) != nil && errors.Is(attempt.Err(), context.DeadlineExceeded) && looked:
			return err // only the time is up
		case ignoreNotFound(err) != nil:
			return poll.Final(err)
		case err == nil && looked && !lease.Spec.RenewTime.Equal(first):
			return nil
		case err == nil:
			first = lease.Spec.RenewTime
		}
		looked = true
		return errSilent
	})
	if errors.Is(err, errSilent) {
		return false, ctx.Err()
	}
	return err == nil, err
}
