// Package kube is the stand-ins' view of the lab's API.
package kube

import (
	"context"
	"fmt"
	"slices"
	"time"

	configclient "github.com/openshift/client-go/config/clientset/versioned/typed/config/v1"
	mcfgclient "github.com/openshift/client-go/machineconfiguration/clientset/versioned/typed/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	appslisters "k8s.io/client-go/listers/apps/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Tick is how often a stand-in compares what it sees with what it wants.
const Tick = 100 * time.Millisecond

// Clients talk to the API server directly.
type Clients struct {
	kubernetes.Interface
	REST    *rest.Config
	Config  configclient.ConfigV1Interface
	Machine mcfgclient.MachineconfigurationV1Interface
	// Real is nil unless the nodes are.
	Real *Real
}

// Connect takes an empty name for the cluster that this process is a pod of.
func Connect(kubeconfig string) (*Clients, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	return ConnectTo(config)
}

// ConnectTo makes clients with no rate limit.
func ConnectTo(config *rest.Config) (_ *Clients, err error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	c := &Clients{REST: config}
	protobuf := rest.CopyConfig(config)
	protobuf.ContentType = runtime.ContentTypeProtobuf
	c.Interface, err = kubernetes.NewForConfig(protobuf)
	if err != nil {
		return nil, err
	}
	c.Config, err = configclient.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	c.Machine, err = mcfgclient.NewForConfig(config)
	return c, err
}

// Cluster adds caches, which the stand-ins of one process share.
type Cluster struct {
	*Clients
	Pods        corelisters.PodLister
	Nodes       corelisters.NodeLister
	Deployments appslisters.DeploymentLister
	DaemonSets  appslisters.DaemonSetLister
}

// Watch fills the caches and keeps them until ctx ends.
func Watch(ctx context.Context, clients *Clients) (*Cluster, error) {
	factory := informers.NewSharedInformerFactory(clients.Interface, 0)
	c := &Cluster{
		Clients:     clients,
		Pods:        factory.Core().V1().Pods().Lister(),
		Nodes:       factory.Core().V1().Nodes().Lister(),
		Deployments: factory.Apps().V1().Deployments().Lister(),
		DaemonSets:  factory.Apps().V1().DaemonSets().Lister(),
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	return c, ctx.Err()
}

// PodsOf returns the cached pods of a workload that are not being deleted.
func (c *Cluster) PodsOf(namespace, workload string) []*corev1.Pod {
	all, _ := c.Pods.Pods(namespace).List(labels.SelectorFromSet(labels.Set{AppLabel: workload})) // a cache cannot fail
	var pods []*corev1.Pod
	for _, pod := range all {
		if pod.DeletionTimestamp == nil {
			pods = append(pods, pod)
		}
	}
	return pods
}

// AllNodes returns the cached nodes.
func (c *Cluster) AllNodes() []*corev1.Node {
	nodes, _ := c.Nodes.List(labels.Everything()) // a cache cannot fail
	return nodes
}

// AppLabel holds the name of a pod's workload.
const AppLabel = "k8s-app"

// PodReady reads the Ready condition.
func PodReady(pod *corev1.Pod) bool {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

// IsFaultPod says whether a pod is one that a run has made to inject a fault.
func IsFaultPod(pod *corev1.Pod) bool {
	return slices.Contains(pod.Spec.Containers[0].Command, "upgradecheck-fault")
}

// NodeReady reads the Ready condition.
func NodeReady(node *corev1.Node) bool {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return false
}

// Until retries step every tick until it succeeds, and otherwise returns its last error.
func Until(ctx context.Context, step func() error) error {
	var last error
	err := wait.PollUntilContextCancel(ctx, Tick, true, func(context.Context) (bool, error) {
		if err := step(); err == nil {
			return true, nil
		} else if ctx.Err() == nil {
			last = err
		}
		return false, nil
	})
	if err != nil && last != nil {
		return fmt.Errorf("%w: %w", err, last)
	}
	return err
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
