package lab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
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

const installTimeout = 5 * time.Minute

// install builds the cluster from the bottom up. What it starts ends with ctx.
func (l *Lab) install(ctx context.Context, plan *scenario.Plan, options Options) (err error) {
	fmt.Fprintf(options.Progress, "starting etcd and Kubernetes %s\n", payload.Initial.Kubernetes)
	if l.controlPlane, err = controlplane.Start(ctx, l.dir, l.binDirs[payload.Initial.Kubernetes]); err != nil {
		return err
	}
	l.Kubeconfig = l.controlPlane.Kubeconfig
	clients, err := kube.Connect(l.controlPlane.InternalKubeconfig)
	if err != nil {
		return err
	}
	if options.Bare {
		return installCRDs(ctx, clients, options.CRDFiles)
	}
	cluster, err := kube.Watch(ctx, clients)
	if err != nil {
		return err
	}
	fmt.Fprintf(options.Progress, "installing release %s on %d nodes\n", payload.Initial.Version, len(plan.Masters)+len(plan.Workers))
	if err := l.startKubelet(ctx, cluster, plan, options); err != nil {
		return err
	}
	installing, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	if err := installCRDs(installing, clients, options.CRDFiles); err != nil {
		return err
	}
	if err := l.createObjects(installing, clients, plan); err != nil {
		return err
	}
	l.startOperators(ctx, cluster, plan)
	if err := kube.Until(installing, func() error { return installed(installing, clients) }); err != nil {
		return err
	}
	for _, plant := range plan.Plants {
		if err := plant(ctx, plan.Lab); err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) startKubelet(ctx context.Context, cluster *kube.Cluster, plan *scenario.Plan, options Options) error {
	cvoKubeconfig, cvoRoute, err := l.controlPlane.OpenRoute(ctx, payload.CVOName, 0)
	if err != nil {
		return err
	}
	plan.Lab = &scenario.Lab{Cluster: cluster, ControlPlane: l.controlPlane, CVORoute: cvoRoute}
	l.kubelet, err = kubelet.Start(ctx, cluster, kubelet.Options{
		Kubeconfig: l.controlPlane.InternalKubeconfig, Authority: l.controlPlane.Authority, Defects: plan.Kubelet,
		CVORoute: cvoRoute, Routes: l.controlPlane.Routes(),
		CVOCommand: func(pod *corev1.Pod) []string {
			// Settings are strings and booleans, which always encode.
			settings, _ := json.Marshal(cvo.Settings{Kubeconfig: cvoKubeconfig, Node: pod.Spec.NodeName, Image: kube.Image(pod.Spec), Defects: plan.CVO})
			return append(slices.Clone(options.CVOCommand), string(settings))
		},
	})
	return err
}

// createObjects makes what an installer would; the CVO then installs the rest.
func (l *Lab) createObjects(ctx context.Context, clients *kube.Clients, plan *scenario.Plan) error {
	for role, names := range map[string][]string{"master": plan.Masters, "worker": plan.Workers} {
		for _, name := range names {
			if err := l.kubelet.Register(ctx, name, role, machineconfig.Annotations(role)); err != nil {
				return err
			}
		}
	}
	if err := clients.ApplyDeployment(ctx, payload.CVODeployment(payload.Initial)); err != nil {
		return err
	}
	// One API server may not serve a CRD yet that the other has established.
	return kube.Until(ctx, func() error {
		create := metav1.CreateOptions{}
		_, masterErr := clients.Machine.MachineConfigPools().Create(ctx, machineconfig.Pool("master"), create)
		_, workerErr := clients.Machine.MachineConfigPools().Create(ctx, machineconfig.Pool("worker"), create)
		_, versionErr := clients.Config.ClusterVersions().Create(ctx, &configv1.ClusterVersion{
			ObjectMeta: metav1.ObjectMeta{Name: "version"},
			Spec:       configv1.ClusterVersionSpec{ClusterID: configv1.ClusterID(uuid.NewUUID())},
		}, create)
		return errors.Join(kube.IgnoreExists(masterErr), kube.IgnoreExists(workerErr), kube.IgnoreExists(versionErr), describeInfrastructure(ctx, clients))
	})
}

func describeInfrastructure(ctx context.Context, clients *kube.Clients) error {
	client := clients.Config.Infrastructures()
	infrastructure, err := client.Get(ctx, "cluster", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		infrastructure, err = client.Create(ctx, &configv1.Infrastructure{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}
	infrastructure.Status = configv1.InfrastructureStatus{
		ControlPlaneTopology: configv1.HighlyAvailableTopologyMode, InfrastructureTopology: configv1.HighlyAvailableTopologyMode,
	}
	_, err = client.UpdateStatus(ctx, infrastructure, metav1.UpdateOptions{})
	return err
}

func (l *Lab) startOperators(ctx context.Context, cluster *kube.Cluster, plan *scenario.Plan) {
	mco := payload.Named("machine-config").Operand
	pools := &machineconfig.Controller{Cluster: cluster, Log: l.kubelet.Log(mco.Namespace, mco.Name), Reboot: l.kubelet.Reboot}
	go pools.Run(ctx)

	roller := func(roll func(ctx context.Context, binDir string) error) operator.Extension {
		return &operator.Roller{Reached: payload.Initial, Roll: func(ctx context.Context, release payload.Release) error {
			return roll(ctx, l.binDirs[release.Kubernetes])
		}}
	}
	extensions := map[string]operator.Extension{
		"machine-config": pools,
		"kube-scheduler": roller(l.controlPlane.RollScheduler),
		"kube-controller-manager": roller(func(ctx context.Context, binDir string) error {
			return l.rollControllerManager(ctx, cluster.Clients, binDir)
		}),
		"kube-apiserver": roller(func(ctx context.Context, binDir string) error {
			if plan.APIOutage > 0 {
				return l.controlPlane.KillAPIServers(ctx, binDir, plan.APIOutage)
			}
			return l.controlPlane.RollAPIServers(ctx, binDir, func(i int) { runInstaller(ctx, cluster.Clients, plan.Masters[i]) })
		}),
	}
	for _, component := range payload.Operators {
		standIn := &operator.Operator{
			Operator: component, Cluster: cluster, Log: l.kubelet.Log(component.Namespace, component.Deployment),
			Defects: plan.Operators[component.Name], Extension: extensions[component.Name],
		}
		go standIn.Run(ctx)
	}
}

// runInstaller leaves the pod that precedes each static pod's restart on a real
// cluster. It is the only sign of progress within that rollout, and best effort.
func runInstaller(ctx context.Context, clients *kube.Clients, node string) {
	const namespace = "openshift-kube-apiserver"
	template := kube.PodTemplate("installer", payload.ComponentImage("installer", "1.0"), "")
	template.GenerateName, template.Spec.NodeName, template.Spec.RestartPolicy = "installer-"+node+"-", node, corev1.RestartPolicyNever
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
