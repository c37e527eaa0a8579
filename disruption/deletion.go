package disruption

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/poll"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

var errGone = errors.New("the pod had gone already")

func (s *injection) deletePod(ctx context.Context, pod *corev1.Pod) error {
	err := s.in.cluster.Kubernetes.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(pod.UID))})
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return errGone
	}
	return err
}

// replacement names a new pod of a deleted one's workload. Its absence is for the recovery check to judge.
func (s *injection) replacement(ctx context.Context, deleted *corev1.Pod, known []corev1.Pod) (clause string) {
	_ = poll.Until(ctx, s.in.Config.Budgets.Allowances.Restart.Duration, func(ctx context.Context) error {
		list, err := s.in.cluster.Kubernetes.CoreV1().Pods(deleted.Namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, pod := range list.Items {
			if timeline.WorkloadOf(&pod) == timeline.WorkloadOf(deleted) && pod.DeletionTimestamp == nil && !pod.CreationTimestamp.Before(&deleted.CreationTimestamp) &&
				!slices.ContainsFunc(known, func(other corev1.Pod) bool { return other.UID == pod.UID }) {
				clause = fmt.Sprintf(", and %s (UID %s) took its place", pod.Name, pod.UID)
				return nil
			}
		}
		return errors.New("no new pod")
	})
	return clause
}
