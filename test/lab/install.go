package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/controlplane"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/cvo"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/machineconfig"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/scenario"
)

const installTimeout = 15 * time.Minute

// install builds the cluster from the bottom up. What it starts ends with ctx.
func (l *Lab) install(ctx context.Context, plan *scenario.Plan, options Options) (err error) {
	crds, err := openShiftCRDs(options.CRDFiles)
	if err != nil {
		return err
	}
	fmt.Fprintf(options.Progress, "starting etcd and Kubernetes %s\n", payload.Initial.Kubernetes)
	servers := controlplane.Options{ShortLease: plan.Short.ControllerManagerLease, Pace: l.pace}
	l.controlPlane, err = controlplane.Start(ctx, l.dir, l.binDirs[payload.Initial.Kubernetes], servers)
	if err != nil {
		return err
	}
	l.Kubeconfig = l.controlPlane.Kubeconfig
	clients, err := kube.Connect(l.controlPlane.InternalKubeconfig)
	if err != nil {
		return err
	}
	if !options.Plain {
		err = clients.InstallCRDs(ctx, crds...)
	}
	if err != nil || options.Bare {
		return err
	}
	cluster, err := kube.Watch(ctx, clients)
	if err != nil {
		return err
	}
	if err := l.startNodes(ctx, cluster, plan, options); err != nil {
		return err
	}
	if options.Plain {
		err = l.installPlain(ctx, cluster)
	} else {
		fmt.Fprintf(options.Progress, "installing release %s on %d nodes\n", payload.Initial.Version, len(plan.Roles()))
		err = l.installRelease(ctx, cluster, plan)
	}
	for _, plant := range plan.Plants {
		if err == nil {
			err = plant(ctx, plan.Lab)
		}
	}
	return err
}

func (l *Lab) startNodes(ctx context.Context, cluster *kube.Cluster, plan *scenario.Plan, options Options) error {
	cvoKubeconfig, cvoRoute, err := l.controlPlane.OpenRoute(ctx, payload.CVOName, 0)
	if err != nil {
		return err
	}
	plan.Lab = &scenario.Lab{Cluster: cluster, ControlPlane: l.controlPlane, CVORoute: cvoRoute}
	l.cvoCommand = func(node, image string) []string {
		settings := cvo.Settings{
			Kubeconfig: cvoKubeconfig, Node: node, Image: image, Defects: plan.CVO, Shape: plan.Shape,
			LongLease: !plan.Short.CVOLease, ShortRetrieval: plan.Short.Retrieval,
		}
		return append(slices.Clone(options.CVOCommand), settings.String())
	}
	l.kubelet, err = kubelet.Start(ctx, cluster, kubelet.Options{
		Kubeconfig: l.controlPlane.InternalKubeconfig, Authority: l.controlPlane.Authority, Defects: plan.Kubelet, CVORoute: cvoRoute, Routes: l.controlPlane.Routes(),
		CVOCommand: func(pod *corev1.Pod) []string { return l.cvoCommand(pod.Spec.NodeName, kube.Image(pod.Spec)) },
	})
	for name, roles := range plan.Roles() {
		annotations := machineconfig.Annotations(machineconfig.PoolOf(roles))
		if options.Plain || plan.Topology == configv1.ExternalTopologyMode {
			clear(annotations)
		}
		if err == nil {
			err = l.kubelet.Register(ctx, name, roles, annotations)
		}
	}
	return err
}

// installRelease makes what an installer would; the CVO then installs the rest.
func (l *Lab) installRelease(ctx context.Context, cluster *kube.Cluster, plan *scenario.Plan) (err error) {
	installing, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	var pools []*mcfgv1.MachineConfigPool
	if plan.Topology == configv1.ExternalTopologyMode {
		err = l.hostCVO(ctx, cluster.Clients)
	} else {
		pools = append(pools, machineconfig.Pool("master"), machineconfig.Pool("worker"))
		err = cluster.ApplyDeployment(installing, plan.Shape.CVODeployment(payload.Initial))
	}
	if plan.CustomNode != "" {
		pools = append(pools, machineconfig.Pool(machineconfig.CustomPool))
	}
	if err != nil {
		return err
	}
	if err := createObjects(installing, cluster.Clients, plan.Topology, pools); err != nil {
		return err
	}
	extensions, reboot := l.servers(cluster.Clients, plan)
	startOperators(ctx, cluster, plan, extensions, reboot, func(namespace, container string) io.Writer { return l.kubelet.Log(namespace, container) })
	return kube.Until(installing, func() error { return installed(installing, cluster.Clients) })
}

func createObjects(ctx context.Context, clients *kube.Clients, topology configv1.TopologyMode, pools []*mcfgv1.MachineConfigPool) error {
	// One API server may not serve a CRD yet that the other has established.
	return kube.Until(ctx, func() error {
		_, err := clients.Config.ClusterVersions().Create(ctx, &configv1.ClusterVersion{
			ObjectMeta: metav1.ObjectMeta{Name: "version", Labels: clients.Real.Labels()},
			Spec:       configv1.ClusterVersionSpec{ClusterID: configv1.ClusterID(uuid.NewUUID())},
		}, metav1.CreateOptions{})
		err = errors.Join(kube.IgnoreExists(err), describeInfrastructure(ctx, clients, topology))
		for _, pool := range pools {
			_, poolErr := clients.Machine.MachineConfigPools().Create(ctx, pool, metav1.CreateOptions{})
			err = errors.Join(err, kube.IgnoreExists(poolErr))
		}
		return err
	})
}

func describeInfrastructure(ctx context.Context, clients *kube.Clients, topology configv1.TopologyMode) error {
	client := clients.Config.Infrastructures()
	infrastructure, err := client.Get(ctx, "cluster", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		infrastructure, err = client.Create(ctx, &configv1.Infrastructure{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}
	infrastructure.Status = configv1.InfrastructureStatus{
		ControlPlaneTopology: topology, InfrastructureTopology: configv1.HighlyAvailableTopologyMode,
	}
	_, err = client.UpdateStatus(ctx, infrastructure, metav1.UpdateOptions{})
	return err
}

type rebooter = func(ctx context.Context, node, kubernetesVersion string) error

func startOperators(ctx context.Context, cluster *kube.Cluster, plan *scenario.Plan, extensions map[string]operator.Extension, reboot rebooter, log func(namespace, container string) io.Writer) {
	mco := payload.Named("machine-config").Operand
	pools := &machineconfig.Controller{Cluster: cluster, Log: log(mco.Namespace, mco.Name), Reboot: reboot, ShortDrain: plan.Short.Drain}
	go pools.Run(ctx)
	extensions["machine-config"] = pools
	for _, component := range plan.Shape.Operators() {
		standIn := &operator.Operator{
			Operator: component, Cluster: cluster, Log: log(component.Namespace, component.Deployment),
			Defects: plan.Operators[component.Name], Extension: extensions[component.Name], ShortInertia: plan.Short.Inertia,
		}
		go standIn.Run(ctx)
	}
}

func installed(ctx context.Context, clients *kube.Clients) error {
	cv, err := clients.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
	if err != nil {
		return err
	}
	if len(cv.Status.History) > 0 && cv.Status.History[0].State == configv1.CompletedUpdate {
		return nil
	}
	if progress := kube.FindCondition(cv.Status.Conditions, configv1.OperatorProgressing); progress != nil {
		return errors.New(progress.Message)
	}
	return errors.New("the cluster-version operator has not started")
}
