package timeline

import (
	"maps"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// Condition finds one of a ClusterVersion's or ClusterOperator's. An absent one has no Status.
func Condition(conditions []configv1.ClusterOperatorStatusCondition, kind configv1.ClusterStatusConditionType) configv1.ClusterOperatorStatusCondition {
	for _, condition := range conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return configv1.ClusterOperatorStatusCondition{Type: kind}
}

// PodCondition finds a pod's condition. An absent one has no Status.
func PodCondition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == kind {
			return condition
		}
	}
	return corev1.PodCondition{Type: kind}
}

// PodReady reads the Ready condition.
func PodReady(pod *corev1.Pod) bool {
	return PodCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

// PodFinished says whether a pod will never run again.
func PodFinished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// NodeReadiness finds a node's Ready condition. An absent one has no Status.
func NodeReadiness(node *corev1.Node) corev1.NodeCondition {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition
		}
	}
	return corev1.NodeCondition{Type: corev1.NodeReady}
}

// NodeUnready is also true of a node that has not reported at all.
func NodeUnready(node *corev1.Node) bool { return NodeReadiness(node).Status != corev1.ConditionTrue }

// ControlPlane reads the node's role, in its old and its new spelling.
func ControlPlane(node *corev1.Node) bool {
	_, master := node.Labels["node-role.kubernetes.io/master"]
	_, controlPlane := node.Labels["node-role.kubernetes.io/control-plane"]
	return master || controlPlane
}

// Workload is what Deployments, DaemonSets and StatefulSets have in common.
type Workload struct {
	Kind, Namespace, Name             string
	Generation, ObservedGeneration    int64
	Wanted, Total, Updated, Available int32
	// CreateFailure is why a Deployment's pods cannot be created.
	CreateFailure string
	// Manual is set when its controller does not replace all its old pods by itself.
	Manual bool
	// Template is nil for a DaemonSet, whose pods no drain moves.
	Template *corev1.PodSpec
}

// Key is the workload's name in Timeline.Workloads.
func (w *Workload) Key() string { return w.Kind + "/" + w.Name }

// Unobserved says whether its controller has yet to see its latest spec.
func (w *Workload) Unobserved() bool { return w.ObservedGeneration < w.Generation }

// RolledOut says whether all its pods are current and available.
func (w *Workload) RolledOut() bool {
	return !w.Unobserved() && w.Total == w.Wanted && w.Updated >= w.Wanted && w.Available >= w.Wanted
}

// NewWorkload takes a Deployment, a DaemonSet or a StatefulSet.
func NewWorkload(object kinds.Object) *Workload {
	w := &Workload{Namespace: object.GetNamespace(), Name: object.GetName(), Generation: object.GetGeneration()}
	switch o := object.(type) {
	case *appsv1.Deployment:
		w.Kind = "Deployment"
		w.ObservedGeneration = o.Status.ObservedGeneration
		w.Wanted = ptr.Deref(o.Spec.Replicas, 1)
		w.Total = o.Status.Replicas
		w.Updated = o.Status.UpdatedReplicas
		w.Available = o.Status.AvailableReplicas
		w.Manual = o.Spec.Paused
		w.Template = new(o.Spec.Template.Spec)
		for _, condition := range o.Status.Conditions {
			if condition.Type == appsv1.DeploymentReplicaFailure && condition.Status == corev1.ConditionTrue {
				w.CreateFailure = condition.Message
			}
		}
	case *appsv1.DaemonSet:
		w.Kind = "DaemonSet"
		w.ObservedGeneration = o.Status.ObservedGeneration
		w.Wanted = o.Status.DesiredNumberScheduled
		w.Total = o.Status.CurrentNumberScheduled
		w.Updated = o.Status.UpdatedNumberScheduled
		w.Available = o.Status.NumberAvailable
		w.Manual = o.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
	case *appsv1.StatefulSet:
		w.Kind = "StatefulSet"
		w.ObservedGeneration = o.Status.ObservedGeneration
		w.Wanted = ptr.Deref(o.Spec.Replicas, 1)
		w.Total = o.Status.Replicas
		w.Updated = o.Status.UpdatedReplicas
		w.Available = o.Status.ReadyReplicas
		w.Template = new(o.Spec.Template.Spec)
		strategy := o.Spec.UpdateStrategy
		partitioned := strategy.RollingUpdate != nil && ptr.Deref(strategy.RollingUpdate.Partition, 0) > 0
		w.Manual = partitioned || strategy.Type == appsv1.OnDeleteStatefulSetStrategyType
	}
	return w
}

// WorkloadOf gives the key of the workload that controls a pod, or "". A
// Deployment is found through its ReplicaSet's name, which ends in the pod's template hash.
func WorkloadOf(pod *corev1.Pod) string {
	owner := metav1.GetControllerOfNoCopy(pod)
	switch {
	case owner == nil:
	case owner.Kind == "ReplicaSet":
		return "Deployment/" + strings.TrimSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
	case owner.Kind == "DaemonSet" || owner.Kind == "StatefulSet":
		return owner.Kind + "/" + owner.Name
	}
	return ""
}

// Containers are a pod's statuses, those of its init containers first.
func Containers(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// EventCount is how often an event has happened, whichever of its counts is set.
func EventCount(event *corev1.Event) int32 {
	if event.Series != nil {
		return max(event.Count, event.Series.Count, 1)
	}
	return max(event.Count, 1)
}

// InConfigMap says whether a Lease stands for a lock that is kept in a ConfigMap.
func InConfigMap(lease *coordinationv1.Lease) bool {
	return lease.Annotations[kinds.ConfigMapLock] != ""
}

// Drainable leaves out what a drain skips: mirror pods and DaemonSets' running pods.
func Drainable(pod *corev1.Pod) bool {
	return !Static(pod) && (PodFinished(pod) || !strings.HasPrefix(WorkloadOf(pod), "DaemonSet/"))
}

// NamespaceLabels has at least the label that every namespace has, also for one that was not collected.
func (t *Timeline) NamespaceLabels(name string, at time.Time) labels.Set {
	own := labels.Set{corev1.LabelMetadataName: name}
	if namespace := Of[corev1.Namespace](t).Series("", name).At(at); namespace != nil {
		maps.Copy(own, namespace.Labels)
	}
	return own
}

// BackingOff says whether the kubelet waits before it restarts a container.
func BackingOff(c corev1.ContainerStatus) bool {
	return c.State.Waiting != nil && c.State.Waiting.Reason == "CrashLoopBackOff"
}

// Installing says whether a cluster has never completed a version.
func Installing(cv *configv1.ClusterVersion) bool {
	history := cv.Status.History
	return len(history) == 0 || (len(history) == 1 && history[0].State != configv1.CompletedUpdate)
}
