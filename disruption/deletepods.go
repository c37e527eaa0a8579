package disruption

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/fault"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// mostDeletions ends an every= with no count on an upgrade that never completes.
const mostDeletions = 100

var errNoVictim = errors.New("no ready pod of a Deployment, DaemonSet or StatefulSet is in its scope")

// deletion takes only pods that a workload replaces: a bare pod would be lost for good, and
// deleting a static pod's mirror stops nothing.
type deletion struct {
	*injection
	// namespaces is [""] for all.
	namespaces []string
}

func init() { methods[fault.DeletePods] = newDeletion }

func newDeletion(s *injection) method {
	return &deletion{injection: s, namespaces: []string{s.Namespace}}
}

func (d *deletion) permissions() []cluster.Permission {
	return []cluster.Permission{{Verb: "delete", Resource: "pods", Namespace: d.Namespace}}
}

func (d *deletion) check(ctx context.Context) error {
	if d.Operator != "" {
		co, err := d.operator(ctx, d.Operator)
		if err != nil {
			return err
		}
		d.namespaces = slices.DeleteFunc(operators.LayoutOf(co).Namespaces, func(namespace string) bool { return d.Namespace != "" && namespace != d.Namespace })
	}
	victims, err := d.victims(ctx)
	if err == nil && len(victims) == 0 {
		return errNoVictim
	}
	return err
}

func (d *deletion) victims(ctx context.Context) (pods []corev1.Pod, err error) {
	for _, namespace := range d.namespaces {
		list, err := d.in.cluster.Kubernetes.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: d.Selector})
		if err != nil {
			return nil, err
		}
		pods = append(pods, list.Items...)
	}
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		workload := timeline.WorkloadOf(&pod)
		// Several operators share some namespaces.
		owner := operators.OwnerOf(pod.Namespace, strings.TrimPrefix(workload, "Deployment/"))
		serves := pod.DeletionTimestamp == nil && timeline.PodReady(&pod)
		ofOtherOperator := d.Operator != "" && owner != "" && owner != d.Operator
		return workload == "" || !serves || ofOtherOperator
	}), nil
}

func (d *deletion) inject(ctx context.Context) (string, error) {
	count := max(d.Count, 1)
	endless := d.Count == 0 && d.Every > 0
	if endless {
		count = mostDeletions
	}
	var last *corev1.Pod
	var known []corev1.Pod
	for len(d.record.Pods) < count && (last == nil || d.pause(ctx, endless)) {
		pod, peers, err := d.deleteOne(ctx)
		if err != nil && (last == nil || !endless) {
			return "", fmt.Errorf("after %d of %d deletions: %w", len(d.record.Pods), count, err)
		} else if err != nil {
			break
		}
		last = pod
		known = peers
		if d.Every > 0 {
			d.begun.raise()
		}
	}
	d.begun.raise()
	if len(d.record.Pods) < count && !endless {
		return "", ctx.Err()
	}
	proof := fmt.Sprintf("pod %s/%s (UID %s) was deleted%s", last.Namespace, last.Name, last.UID, d.replacement(ctx, last, known))
	if n := len(d.record.Pods); n > 1 {
		proof += fmt.Sprintf(", as the last of %d", n)
	}
	return proof, nil
}

// pause says whether to go on.
func (d *deletion) pause(ctx context.Context, untilCompleted bool) bool {
	var completed chan struct{}
	if untilCompleted {
		completed = d.in.completed.done
	}
	select {
	case <-time.After(d.Every):
		return true
	case <-completed:
	case <-ctx.Done():
	}
	return false
}

func (d *deletion) deleteOne(ctx context.Context) (victim *corev1.Pod, peers []corev1.Pod, err error) {
	err = d.until(ctx, func(ctx context.Context) (err error) {
		peers, err = d.victims(ctx)
		if err != nil {
			return err
		}
		if len(peers) == 0 {
			return errNoVictim
		}
		victim = &peers[d.random.IntN(len(peers))]
		earlier := d.record.Pods
		d.record.Pods = append(slices.Clone(earlier), recording.DeletedPod{
			Namespace: victim.Namespace, Name: victim.Name, UID: string(victim.UID), Workload: timeline.WorkloadOf(victim), Deleted: d.in.out.Now(),
		})
		d.record.Stage = recording.FaultInjected
		d.record.From = d.record.Pods[0].Deleted
		d.publish()
		if err := d.deletePod(ctx, victim); errors.Is(err, errGone) {
			d.record.Pods = earlier
			return err
		} else if err != nil {
			return poll.Final(err) // it may have gone through, and one more would be one too many
		}
		d.record.To = d.in.out.Now()
		return nil
	})
	return victim, peers, err
}
