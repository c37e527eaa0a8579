// Package ref names the things that symptoms and causes are about.
package ref

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
)

// Object names an API object, or something like one, such as a backend.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// String is "namespace/name", or the name alone.
func (o Object) String() string { return strings.TrimPrefix(o.Namespace+"/"+o.Name, "/") }

// Pod names a pod.
func Pod(pod *corev1.Pod) Object { return PodNamed(pod.Namespace, pod.Name) }

// PodNamed names a pod that may not be in the recording.
func PodNamed(namespace, name string) Object {
	return Object{Kind: "Pod", Namespace: namespace, Name: name}
}

// Budget names a PDB.
func Budget(budget *policyv1.PodDisruptionBudget) Object {
	return Object{Kind: "PodDisruptionBudget", Namespace: budget.Namespace, Name: budget.Name}
}

// Node names a node.
func Node(name string) Object { return Object{Kind: "Node", Name: name} }

// Pool names a machine config pool.
func Pool(name string) Object { return Object{Kind: "MachineConfigPool", Name: name} }

// Operator names a cluster operator.
func Operator(name string) Object { return Object{Kind: "ClusterOperator", Name: name} }

// Version names the cluster's one ClusterVersion.
func Version() Object { return Object{Kind: "ClusterVersion", Name: "version"} }

// Backend names an endpoint that is probed.
func Backend(name string) Object { return Object{Kind: "Backend", Name: name} }

// Command names the upgrade command.
func Command() Object { return Object{Kind: "Command", Name: "upgrade"} }

// Workload names a Deployment, a DaemonSet or a StatefulSet by its key in the timeline, which is "Kind/name".
func Workload(namespace, key string) Object {
	kind, name, _ := strings.Cut(key, "/")
	return Object{Kind: kind, Namespace: namespace, Name: name}
}

// WorkloadKey is the inverse of Workload.
func (o Object) WorkloadKey() string { return o.Kind + "/" + o.Name }

// Names lists some objects as String gives them.
func Names(objects []Object) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.String()
	}
	return names
}
