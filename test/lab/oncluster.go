package lab

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/cvo"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/machineconfig"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/scenario"
)

//go:embed oncluster.yaml
var realBudgets string

// ownNamespace holds the pod that plays the operators.
const ownNamespace = "upgradecheck-lab"

// ClusterOptions say how to put the stand-ins on an existing cluster.
type ClusterOptions struct {
	Scenarios []string
	Seed      uint64
	// Image has upgradecheck as its entry point, and the nodes have it or can pull it.
	Image string
	// Disposable allows a cluster that is not kind's.
	Disposable bool
	Progress   io.Writer
}

// Installation is the stand-ins on an existing cluster.
type Installation struct {
	// Target is the release image to upgrade to, and Config the file of budgets that suit real pods.
	Target string
	Config []byte
}

// Install returns once the stand-ins have installed their first release. After an error it leaves nothing of its own.
func Install(ctx context.Context, config *rest.Config, o ClusterOptions) (*Installation, error) {
	plan, planErr := scenario.Arrange(o.Scenarios, o.Seed, defaultWorkers)
	clients, err := kube.ConnectTo(config)
	if err := cmp.Or(planErr, scenario.Only(scenario.OnCluster, o.Scenarios), err); err != nil {
		return nil, err
	}
	nodes, err := admit(ctx, clients, o.Disposable)
	if err != nil {
		return nil, err
	}
	if removed, err := Uninstall(ctx, config, false); err != nil {
		return nil, err
	} else if removed {
		fmt.Fprintln(o.Progress, "removed an earlier lab")
	}
	fmt.Fprintf(o.Progress, "installing release %s on %d nodes, from image %s\n", payload.Initial.Version, len(nodes), o.Image)
	installing, cancel := context.WithTimeout(ctx, 2*installTimeout)
	defer cancel()
	if err := installOn(installing, clients, nodes, plan, o); err != nil {
		_, removeErr := Uninstall(context.WithoutCancel(ctx), config, false)
		return nil, errors.Join(fmt.Errorf("installing the lab: %w", err), removeErr)
	}
	return &Installation{Target: plan.Target.Image(), Config: []byte(realBudgets)}, nil
}

// admit refuses a cluster that is not meant for this, and one where the lab would take over anything that is not its own.
func admit(ctx context.Context, clients *kube.Clients, disposable bool) ([]corev1.Node, error) {
	versions, err := clients.Config.ClusterVersions().List(ctx, metav1.ListOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	if err == nil && slices.ContainsFunc(versions.Items, func(cv configv1.ClusterVersion) bool { return cv.Labels[kube.OwnedLabel] == "" }) {
		return nil, errors.New("the cluster has a ClusterVersion that is not the lab's; the lab never installs on OpenShift, which `upgradecheck run` upgrades as it is")
	}
	others := metav1.ListOptions{LabelSelector: "!" + kube.OwnedLabel}
	nodes, nodesErr := clients.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	namespaces, namespacesErr := clients.CoreV1().Namespaces().List(ctx, others)
	crds, crdsErr := clients.CRDs().List(ctx, others)
	if err := cmp.Or(nodesErr, namespacesErr, crdsErr); err != nil {
		return nil, err
	}
	for _, node := range nodes.Items {
		if !disposable && !strings.HasPrefix(node.Spec.ProviderID, "kind://") {
			return nil, fmt.Errorf("node %s is not kind's (its providerID is %q), and the lab drains real nodes, deleting their bare pods and emptyDir data; if the cluster can be lost, pass --disposable-cluster", node.Name, node.Spec.ProviderID)
		}
	}
	for _, namespace := range namespaces.Items {
		if strings.HasPrefix(namespace.Name, "openshift-") || namespace.Name == ownNamespace {
			return nil, fmt.Errorf("the cluster has a namespace %s that is not the lab's", namespace.Name)
		}
	}
	for _, crd := range crds.Items {
		if crd.Spec.Group == configv1.GroupName || crd.Spec.Group == mcfgv1.GroupName {
			return nil, fmt.Errorf("the cluster has a CRD %s that is not the lab's", crd.Name)
		}
	}
	if len(nodes.Items) == 0 {
		return nil, errors.New("the cluster has no nodes")
	}
	return nodes.Items, nil
}

func installOn(ctx context.Context, clients *kube.Clients, nodes []corev1.Node, plan *scenario.Plan, o ClusterOptions) (err error) {
	clients.Real, err = reach(ctx, clients, o.Image)
	if err != nil {
		return err
	}
	// One node is out of use while it drains, and replicas keep apart.
	plan.Shape = (payload.Shape{Anywhere: true, Replicas: int32(max(1, len(nodes)-1))})
	if len(nodes) == 1 {
		plan.Topology = configv1.SingleReplicaTopologyMode
	}
	crds, _ := openShiftCRDs(nil) // no file is read
	if err := cmp.Or(clients.InstallCRDs(ctx, crds...), authorize(ctx, clients)); err != nil {
		return err
	}
	for _, node := range nodes {
		if err := changeNode(ctx, clients, node.Name, func(node *corev1.Node) {
			node.Annotations = labels.Merge(node.Annotations, labels.Merge(machineconfig.Annotations(machineconfig.PoolOf(node.Labels)), clients.Real.Labels()))
		}); err != nil {
			return err
		}
	}
	if err := createObjects(ctx, clients, plan.Topology, []*mcfgv1.MachineConfigPool{machineconfig.RealPool("master"), machineconfig.RealPool("worker")}); err != nil {
		return err
	}
	// A DaemonSet on one node, so that the operators' own drains pass them over.
	settings, _ := json.Marshal(operatorSettings{o.Scenarios, o.Seed, plan.Shape, clients.Real}) // strings and numbers always encode
	template := kube.PodTemplate("operators", payload.ComponentImage("operators", "1.0"), "")
	clients.Real.Adapt(&template.Spec, "lab", "pod", "operators", string(settings))
	template.Spec.NodeSelector = map[string]string{corev1.LabelHostname: nodes[0].Labels[corev1.LabelHostname]}
	_, err = clients.AppsV1().DaemonSets(ownNamespace).Create(ctx, &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Name: "operators"}, Spec: appsv1.DaemonSetSpec{Selector: kube.Selector("operators"), Template: template},
	}, metav1.CreateOptions{})
	if err := cmp.Or(err, clients.ApplyDeployment(ctx, cvo.Settings{Defects: plan.CVO, Shape: plan.Shape, Real: clients.Real}.Deployment(payload.Initial))); err != nil {
		return err
	}
	return awaitInstalled(ctx, clients)
}

// reach prefers the address that the API server gives out for itself, since the kubeconfig's may be a port of our own machine.
func reach(ctx context.Context, clients *kube.Clients, image string) (*kube.Real, error) {
	slice, err := clients.DiscoveryV1().EndpointSlices(metav1.NamespaceDefault).Get(ctx, "kubernetes", metav1.GetOptions{})
	if err == nil && len(slice.Ports) > 0 && slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return len(e.Addresses) > 0 }) {
		return &kube.Real{Image: image, Host: slice.Endpoints[0].Addresses[0], Port: fmt.Sprint(ptr.Deref(slice.Ports[0].Port, 443))}, nil
	}
	server, _, err := rest.DefaultServerUrlFor(clients.REST)
	if err != nil {
		return nil, err
	}
	return &kube.Real{Image: image, Host: server.Hostname(), Port: cmp.Or(server.Port(), "443")}, nil
}

// authorize makes the stand-ins administrators, as what they stand for are.
func authorize(ctx context.Context, clients *kube.Clients) error {
	config := rest.CopyConfig(clients.REST)
	if err := rest.LoadTLSFiles(config); err != nil {
		return err
	}
	authority := map[string]string{"ca.crt": string(config.CAData)}
	if published, err := clients.CoreV1().ConfigMaps(metav1.NamespaceDefault).Get(ctx, "kube-root-ca.crt", metav1.GetOptions{}); err == nil {
		authority = published.Data
	}
	meta := metav1.ObjectMeta{Name: kube.ServiceAccount, Labels: clients.Real.Labels()}
	binding := &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"}}
	for _, namespace := range []string{ownNamespace, payload.CVONamespace} {
		namespaceErr := clients.EnsureNamespace(ctx, namespace)
		_, accountErr := clients.CoreV1().ServiceAccounts(namespace).Create(ctx, &corev1.ServiceAccount{ObjectMeta: meta}, metav1.CreateOptions{})
		_, err := clients.CoreV1().ConfigMaps(namespace).Create(ctx, &corev1.ConfigMap{ObjectMeta: meta, Data: authority}, metav1.CreateOptions{})
		if err := cmp.Or(namespaceErr, accountErr, err); err != nil {
			return err
		}
		binding.Subjects = append(binding.Subjects, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: kube.ServiceAccount})
	}
	_, err := clients.RbacV1().ClusterRoleBindings().Create(ctx, binding, metav1.CreateOptions{})
	return err
}

func changeNode(ctx context.Context, clients *kube.Clients, name string, change func(*corev1.Node)) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		node, err := clients.CoreV1().Nodes().Get(ctx, name, metav1.GetOptions{})
		if err == nil {
			change(node)
			_, err = clients.CoreV1().Nodes().Update(ctx, node, metav1.UpdateOptions{})
		}
		return err
	})
}

// awaitInstalled gives up at once on an image that cannot be had, or that is not ours.
func awaitInstalled(ctx context.Context, clients *kube.Clients) error {
	var hopeless error
	err := kube.Until(ctx, func() error {
		pods, err := clients.CoreV1().Pods(ownNamespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, pod := range pods.Items {
			for _, c := range pod.Status.ContainerStatuses {
				if w := c.State.Waiting; w != nil && (slices.Contains([]string{"ErrImagePull", "ImagePullBackOff", "InvalidImageName"}, w.Reason) || c.RestartCount >= 3) {
					hopeless = fmt.Errorf("pod %s/%s is in %s (%s); --image must name an image of upgradecheck that the nodes have or can pull", pod.Namespace, pod.Name, w.Reason, w.Message)
					return nil
				}
			}
		}
		return installed(ctx, clients)
	})
	return cmp.Or(hopeless, err)
}
