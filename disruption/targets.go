package disruption

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// These find what a fault is aimed at. Several kinds share them.

func (s *injection) operator(ctx context.Context, name string) (*configv1.ClusterOperator, error) {
	co, err := s.in.cluster.Config.ClusterOperators().Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("the cluster has no operator %q; `oc get clusteroperators` lists them", name)
	}
	return co, err
}

func (s *injection) checkOperator(ctx context.Context, name string) (err error) {
	if name != "" {
		_, err = s.operator(ctx, name)
	}
	return err
}

func (s *injection) allNodes(ctx context.Context) ([]*corev1.Node, error) {
	list, err := s.in.cluster.Kubernetes.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	nodes := make([]*corev1.Node, len(list.Items))
	for i := range list.Items {
		nodes[i] = &list.Items[i]
	}
	slices.SortFunc(nodes, func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	return nodes, nil
}

// candidates are the nodes that the fault's node= or role= selects, or else those of a default role.
func (s *injection) candidates(all []*corev1.Node, role string) ([]*corev1.Node, error) {
	if s.Role != "" {
		role = s.Role
	}
	nodes := slices.DeleteFunc(slices.Clone(all), func(node *corev1.Node) bool {
		if s.Node != "" {
			return node.Name != s.Node
		}
		return timeline.ControlPlane(node) == (role == "worker")
	})
	switch {
	case len(nodes) > 0:
		return nodes, nil
	case s.Node != "":
		return nil, fmt.Errorf("the cluster has no node %q", s.Node)
	}
	return nil, fmt.Errorf("the cluster has no %s node; name another with role= or node=", role)
}

// leader is the process of the cluster-version operator that holds the lease.
type leader struct {
	*corev1.Pod
	container, identity string
}

func (s *injection) cvoPods(ctx context.Context) ([]corev1.Pod, error) {
	list, err := s.in.cluster.Kubernetes.CoreV1().Pods(acknowledgement.Namespace).List(ctx, metav1.ListOptions{LabelSelector: "k8s-app=cluster-version-operator"})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil || timeline.PodFinished(&pod) }), nil
}

func (s *injection) checkCVO(ctx context.Context) error {
	pods, err := s.cvoPods(ctx)
	if err == nil && len(pods) == 0 {
		return errors.New("no pod of the cluster-version operator is on this cluster; a cut can still have target=all, or target=node with node=NAME")
	}
	return err
}

// releaseOf prefers the operator's own word for which release it belongs to.
func releaseOf(c corev1.Container) timeline.Release {
	for _, arg := range c.Args {
		if image, ok := strings.CutPrefix(arg, "--release-image="); ok {
			return timeline.Release{Image: image}
		}
	}
	return timeline.Release{Image: c.Image}
}

// leader is resolved when a fault fires. It passes over a process that is
// about to be replaced by that of the new release, since hitting it would show nothing.
func (s *injection) leader(ctx context.Context) (l leader, err error) {
	err = s.until(ctx, func(ctx context.Context) error {
		pods, podsErr := s.cvoPods(ctx)
		cv, versionErr := s.in.cluster.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
		lease, leaseErr := s.in.cluster.CVOLock(ctx)
		if err := errors.Join(podsErr, versionErr, leaseErr); err != nil {
			return err
		}
		upgrading := len(cv.Status.History) > 0 && cv.Status.History[0].State == configv1.PartialUpdate
		for _, pod := range pods {
			current := !upgrading || releaseOf(pod.Spec.Containers[0]).Is(timeline.Release{Image: cv.Status.Desired.Image})
			for _, c := range pod.Status.ContainerStatuses {
				_, container, _ := strings.Cut(c.ContainerID, "://")
				l = leader{&pod, container, ptr.Deref(lease.Spec.HolderIdentity, "")}
				acquired := lease.Spec.AcquireTime
				acquiredByIt := c.State.Running != nil && acquired != nil && !acquired.Time.Before(c.State.Running.StartedAt.Time)
				if current && l.identity != "" && acquiredByIt {
					return nil
				}
			}
		}
		return errors.New("no running cluster-version operator of the current release holds the lease")
	})
	return l, err
}
