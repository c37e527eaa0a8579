package facts

import (
	"slices"
	"strings"
	"time"

	controlplanev1alpha1 "github.com/openshift/api/operatorcontrolplane/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// DownAPI is an aggregated API that is unavailable.
type DownAPI struct {
	*apiregistrationv1.APIService
	Ref       ref.Object
	Condition apiregistrationv1.APIServiceCondition
}

// Since is when it became unavailable.
func (a DownAPI) Since() time.Time { return a.Condition.LastTransitionTime.UTC() }

// Describe words its condition.
func (a DownAPI) Describe() string {
	return DescribeState(string(a.Condition.Type), string(a.Condition.Status), a.Condition.Reason, a.Condition.Message)
}

// DownAPIs lists those that are unavailable at the view's time.
func DownAPIs(v View) (down []DownAPI) {
	for _, api := range timeline.At(v.Now, timeline.Of[apiregistrationv1.APIService](v.Timeline).In("")) {
		for _, c := range api.Status.Conditions {
			if api.Spec.Service != nil && c.Type == apiregistrationv1.Available && c.Status == apiregistrationv1.ConditionFalse {
				down = append(down, DownAPI{api, ref.Object{Kind: kinds.APIService.Kind, Name: api.Name}, c})
			}
		}
	}
	return down
}

// FailedCheck is a connectivity check that cannot reach a pod on a node.
type FailedCheck struct {
	Ref     ref.Object
	Node    string
	Since   time.Time
	Message string
}

// FailedChecks leaves out a check whose node is down or gone, since that says nothing of the network.
func FailedChecks(v View) []FailedCheck {
	return diagnose.Cached(v, "failed connectivity checks", func() (failed []FailedCheck) {
		for _, c := range timeline.At(v.Now, timeline.Of[controlplanev1alpha1.PodNetworkConnectivityCheck](v.Timeline).All()) {
			_, target, ofPod := strings.Cut(c.Name, "-to-network-check-target-")
			node, up := readyNodeLike(v, target)
			if !ofPod || !up {
				continue
			}
			for _, condition := range c.Status.Conditions {
				if condition.Type == controlplanev1alpha1.Reachable && condition.Status == metav1.ConditionFalse && messages.NoConnection(condition.Message) {
					object := ref.Object{Kind: kinds.PodNetworkConnectivityCheck.Kind, Namespace: c.Namespace, Name: c.Name}
					failed = append(failed, FailedCheck{object, node, condition.LastTransitionTime.UTC(), condition.Message})
				}
			}
		}
		return failed
	})
}

// readyNodeLike finds a node by the first label of its name, which is all that a check's name has.
func readyNodeLike(v View, short string) (name string, up bool) {
	if !v.Has(kinds.Node) {
		return short, true
	}
	for _, node := range timeline.At(v.Now, v.Nodes.In("")) {
		if first, _, _ := strings.Cut(node.Name, "."); first == short || node.Name == short {
			return node.Name, !timeline.NodeUnready(node)
		}
	}
	return "", false
}

// networkPlugins are parts of the names of the DaemonSets that give a node its pod network.
var networkPlugins = []string{"antrea", "aws-node", "calico", "canal", "cilium", "cni", "flannel", "kindnet", "kube-ovn", "kube-router", "multus", "ovnkube", "sdn", "weave"}

// FailingNetworkPods are a node's. It looks in every namespace, since many plugins have one of their own.
func FailingNetworkPods(v View, node string) (pods []*corev1.Pod) {
	for _, pod := range timeline.At(v.Now, v.EverOn(node)) {
		workload := WorkloadOf(pod)
		isPlugin := slices.ContainsFunc(networkPlugins, func(part string) bool { return strings.Contains(workload.Name, part) })
		if workload.Kind == "DaemonSet" && isPlugin && components.Failing(pod, v.Now) {
			pods = append(pods, pod)
		}
	}
	return pods
}
