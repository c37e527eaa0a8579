// Package kubelet gives the lab its nodes. kwok plays the ordinary life of
// nodes and pods; this package adds what kwok lacks: leases, pod addresses,
// reboots, pods that fail, logs, and one container that is a real process.
package kubelet

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/balancer"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/pki"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/process"
)

const (
	powerAnnotation   = "lab.upgradecheck.invalid/power"
	addressAnnotation = "lab.upgradecheck.invalid/address"
	rebootTime        = 700 * time.Millisecond
)

// Defects are what scenarios change.
type Defects struct {
	// Fates may each decide how a new pod behaves. The first that is not nil wins.
	Fates []func(*corev1.Pod) *Fate
	// DeadNode does not come back from its reboot.
	DeadNode string
}

// Options configure the kubelet.
type Options struct {
	Kubeconfig string
	Authority  *pki.Authority
	// CVOCommand gives the command line for a pod of the cluster-version operator.
	CVOCommand func(*corev1.Pod) []string
	Defects    Defects
	// Routes are all the ways in to the API, and CVORoute is that operator's own. Fault pods cut them.
	Routes   []*balancer.Route
	CVORoute *balancer.Route
}

// Kubelet stands in for the kubelets of all nodes.
type Kubelet struct {
	Options
	cluster *kube.Cluster
	events  record.EventRecorder
	stopped chan struct{}

	pods      map[types.UID]*sandbox
	addresses int
	cvo       container
	cuts      []*cut
	renewals  map[string]renewal

	mu   sync.Mutex
	logs map[string]*process.Log
}

// Start runs the kubelet until ctx ends.
func Start(ctx context.Context, cluster *kube.Cluster, options Options) (*Kubelet, error) {
	k := &Kubelet{Options: options, cluster: cluster, stopped: make(chan struct{}), renewals: map[string]renewal{}, logs: map[string]*process.Log{}}
	broadcaster := record.NewBroadcaster(record.WithContext(ctx))
	broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: cluster.CoreV1().Events("")})
	k.events = broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "kubelet"})
	port, err := k.serveLogs(ctx)
	if err != nil {
		return nil, err
	}
	if err := k.startKwok(ctx, options.Kubeconfig, port); err != nil {
		return nil, fmt.Errorf("kwok: %w", err)
	}
	go func() {
		defer close(k.stopped)
		defer k.cvo.stop(0)
		wait.UntilWithContext(ctx, k.sync, kube.Tick/2)
	}()
	return k, nil
}

// Wait returns when the kubelet and its processes have ended.
func (k *Kubelet) Wait() { <-k.stopped }

func (k *Kubelet) sync(ctx context.Context) {
	pods, _ := k.cluster.Pods.List(labels.Everything()) // a cache cannot fail
	sandboxes := map[types.UID]*sandbox{}
	var cvoPod *corev1.Pod
	for _, pod := range pods {
		node, err := k.cluster.Nodes.Get(pod.Spec.NodeName)
		if err != nil || pod.DeletionTimestamp != nil {
			continue
		}
		s := k.pods[pod.UID]
		if s == nil {
			s = k.newSandbox(pod)
		}
		sandboxes[pod.UID] = s
		if kube.IsFaultPod(pod) && kube.NodeReady(node) {
			k.stepFault(ctx, pod, node, &s.fault)
		}
		switch {
		case !kube.NodeReady(node):
		case pod.Namespace == payload.CVONamespace && pod.Labels[kube.AppLabel] == payload.CVOName:
			cvoPod = pod
		case k.cutOff(node.Name):
		case kube.IsFaultPod(pod):
			k.reportFault(ctx, pod, s)
		default:
			k.syncPod(ctx, pod, s)
		}
	}
	for uid, s := range k.pods {
		if sandboxes[uid] == nil && s.fault.cut != nil {
			s.fault.cut.end() // a fault pod that is told to stop undoes its cut
		}
	}
	k.pods = sandboxes
	k.syncCVO(ctx, cvoPod)
	k.renewLeases(ctx)
}

// Register adds a node. It takes over the maps.
func (k *Kubelet) Register(ctx context.Context, name string, labels, annotations map[string]string) error {
	annotations[powerAnnotation] = "on"
	labels[corev1.LabelHostname] = name
	labels[corev1.LabelOSStable] = "linux"
	_, err := k.cluster.CoreV1().Nodes().Create(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: annotations, Labels: labels},
		Status: corev1.NodeStatus{
			Addresses: []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: "127.0.0.1"}, {Type: corev1.NodeHostName, Address: name}},
			NodeInfo:  corev1.NodeSystemInfo{BootID: string(uuid.NewUUID()), KubeletVersion: "v" + payload.Initial.Kubernetes},
		},
	}, metav1.CreateOptions{})
	return err
}

// Reboot takes a node down and, unless it is the dead one, boots it: on a new kubelet, if a version is given.
func (k *Kubelet) Reboot(ctx context.Context, name, kubernetesVersion string) error {
	now, _ := json.Marshal(metav1.Now()) // a time always encodes
	patch := func(format string, args ...any) error {
		return kube.Until(ctx, func() error {
			_, err := k.cluster.CoreV1().Nodes().PatchStatus(ctx, name, fmt.Appendf(nil, format, args...))
			return err
		})
	}
	err := patch(`{"metadata":{"annotations":{%q:"off"}},"status":{"conditions":[
		{"type":"Ready","status":"False","reason":"KubeletNotReady","message":"node is shutting down","lastTransitionTime":%s}]}}`, powerAnnotation, now)
	if err != nil || name == k.Defects.DeadNode {
		return err
	}
	kube.Sleep(ctx, rebootTime)
	info := fmt.Sprintf(`"bootID":%q`, uuid.NewUUID())
	if kubernetesVersion != "" {
		info += fmt.Sprintf(`,"kubeletVersion":"v%s"`, kubernetesVersion)
	}
	return patch(`{"metadata":{"annotations":{%q:"on"}},"status":{"nodeInfo":{%s}}}`, powerAnnotation, info)
}
