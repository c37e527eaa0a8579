package lab

import (
	"context"
	"errors"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/scenario"
)

// servers gives the operators of the control plane their real processes to replace, and the machine-config operator its reboots.
func (l *Lab) servers(clients *kube.Clients, plan *scenario.Plan) (map[string]operator.Extension, rebooter) {
	roller := func(roll func(ctx context.Context, binDir string) error) operator.Extension {
		return &operator.Roller{Reached: payload.Initial, Roll: func(ctx context.Context, release payload.Release) error {
			return roll(ctx, l.binDirs[release.Kubernetes])
		}}
	}
	extensions := map[string]operator.Extension{
		"kube-scheduler":          roller(l.controlPlane.RollScheduler),
		"kube-controller-manager": roller(func(ctx context.Context, binDir string) error { return l.rollControllerManager(ctx, clients, binDir) }),
		"kube-apiserver": roller(func(ctx context.Context, binDir string) error {
			if plan.APIOutage > 0 {
				return l.controlPlane.KillAPIServers(ctx, binDir, plan.APIOutage)
			}
			return l.controlPlane.RollAPIServers(ctx, binDir, func(i int) {
				if i < len(plan.Masters) {
					runInstaller(ctx, clients, plan.Masters[i])
				}
			})
		}),
	}
	if plan.Topology != configv1.SingleReplicaTopologyMode {
		return extensions, l.kubelet.Reboot
	}
	return extensions, func(ctx context.Context, node, kubernetesVersion string) error {
		return errors.Join(l.controlPlane.KillAPIServers(ctx, l.binDirs[kubernetesVersion], plan.APIOutage), l.kubelet.Reboot(ctx, node, kubernetesVersion))
	}
}

// runInstaller leaves the pod that precedes each static pod's restart on a real
// cluster. It is the only sign of progress within that rollout, and best effort.
func runInstaller(ctx context.Context, clients *kube.Clients, node string) {
	const namespace = "openshift-kube-apiserver"
	template := kube.PodTemplate("installer", payload.ComponentImage("installer", "1.0"), "")
	template.GenerateName = "installer-" + node + "-"
	template.Spec.NodeName = node
	template.Spec.RestartPolicy = corev1.RestartPolicyNever
	if clients.EnsureNamespace(ctx, namespace) == nil {
		_, _ = clients.CoreV1().Pods(namespace).Create(ctx, &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}, metav1.CreateOptions{})
	}
}

// rollControllerManager frees the lease between the two processes, which the
// upstream program does not do for itself.
func (l *Lab) rollControllerManager(ctx context.Context, clients *kube.Clients, binDir string) error {
	const lease = "kube-controller-manager"
	l.controlPlane.StopControllerManager()
	leases := clients.CoordinationV1().Leases(metav1.NamespaceSystem)
	if err := leases.Delete(ctx, lease, metav1.DeleteOptions{}); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	if err := l.controlPlane.StartControllerManager(ctx, binDir); err != nil {
		return err
	}
	return kube.Until(ctx, func() error {
		_, err := leases.Get(ctx, lease, metav1.GetOptions{})
		return err
	})
}
