package lab

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/machineconfig"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// upgradeAnnotation, set on a node to a Kubernetes version, stands in for running kubeadm there.
const upgradeAnnotation = "lab.upgradecheck.invalid/upgrade"

// installPlain gives the cluster what kubeadm would.
func (l *Lab) installPlain(ctx context.Context, cluster *kube.Cluster) error {
	const namespace, dns, proxy = metav1.NamespaceSystem, "coredns", "kube-proxy"
	installing, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	_, budgetErr := cluster.PolicyV1().PodDisruptionBudgets(namespace).Create(installing, kube.Budget(namespace, dns, dns, 1), metav1.CreateOptions{})
	_, proxyErr := cluster.AppsV1().DaemonSets(namespace).Create(installing, &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: proxy},
		Spec:       appsv1.DaemonSetSpec{Selector: kube.Selector(proxy), Template: kube.PodTemplate(proxy, payload.ComponentImage(proxy, "1.0"), "")},
	}, metav1.CreateOptions{})
	if err := errors.Join(budgetErr, proxyErr, cluster.ApplyDeployment(installing, kube.Deployment(namespace, dns, 2, kube.PodTemplate(dns, payload.ComponentImage(dns, "1.0"), "")))); err != nil {
		return err
	}
	installed := &versions{servers: payload.Initial.Kubernetes, kubelets: map[string]string{}}
	l.outside.Go(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) { l.upgradeNodes(ctx, cluster, installed) }, kube.Tick)
	})
	return kube.Until(installing, func() error {
		budget, err := cluster.PolicyV1().PodDisruptionBudgets(namespace).Get(installing, dns, metav1.GetOptions{})
		if err == nil && (budget.Status.CurrentHealthy < 2 || slices.ContainsFunc(cluster.AllNodes(), func(node *corev1.Node) bool { return !kube.NodeReady(node) })) {
			return errors.New("the nodes or " + dns + " are not ready")
		}
		return err
	})
}

// versions are what upgradeNodes has installed. The cache cannot say: it lags for seconds once the API servers are replaced.
type versions struct {
	servers  string
	kubelets map[string]string
}

// upgradeNodes restarts each annotated node on its new kubelet, once. The first control-plane node takes the servers with it.
func (l *Lab) upgradeNodes(ctx context.Context, cluster *kube.Cluster, installed *versions) {
	for _, node := range cluster.AllNodes() {
		version := strings.TrimPrefix(node.Annotations[upgradeAnnotation], "v")
		binDir, known := l.binDirs[version]
		if !known || cmp.Or(installed.kubelets[node.Name], payload.Initial.Kubernetes) == version || !kube.NodeReady(node) {
			continue
		}
		if machineconfig.PoolOf(node.Labels) == "master" && installed.servers != version {
			if errors.Join(l.controlPlane.RollAPIServers(ctx, binDir, func(int) {}), l.rollControllerManager(ctx, cluster.Clients, binDir), l.controlPlane.RollScheduler(ctx, binDir)) != nil {
				return // tried again on the next pass
			}
			installed.servers = version
		}
		_ = l.kubelet.Reboot(ctx, node.Name, version) // it fails only when the lab ends
		installed.kubelets[node.Name] = version
	}
}
