// Package addons has the few fields that we read of other projects' kinds. Their own Go modules would bring all their dependencies.
package addons

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// ClusterServiceVersion is an operator that OLM has installed. All that we read of it is in its metadata.
type ClusterServiceVersion struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
}

// VirtualMachineInstance is a running VM of KubeVirt.
type VirtualMachineInstance struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		EvictionStrategy string `json:"evictionStrategy,omitempty"`
	} `json:"spec"`
	Status struct {
		Conditions []Condition `json:"conditions,omitempty"`
	} `json:"status"`
}

// Condition is one of a VM's.
type Condition struct {
	Type    string `json:"type"`
	Status  string `json:"status"`
	Message string `json:"message,omitempty"`
}

// LonghornReplica is one copy of a volume.
type LonghornReplica struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		VolumeName string `json:"volumeName"`
		NodeID     string `json:"nodeID"`
		HealthyAt  string `json:"healthyAt"`
		FailedAt   string `json:"failedAt"`
	} `json:"spec"`
	Status struct {
		CurrentState string `json:"currentState"`
	} `json:"status"`
}

// LonghornSetting is one of its settings.
type LonghornSetting struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Value             string `json:"value,omitempty"`
}

// List is what the API server answers for any of these.
type List[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []T `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (o *ClusterServiceVersion) DeepCopyObject() runtime.Object { return deepCopy(o) }

// DeepCopyObject implements runtime.Object.
func (o *VirtualMachineInstance) DeepCopyObject() runtime.Object { return deepCopy(o) }

// DeepCopyObject implements runtime.Object.
func (o *LonghornReplica) DeepCopyObject() runtime.Object { return deepCopy(o) }

// DeepCopyObject implements runtime.Object.
func (o *LonghornSetting) DeepCopyObject() runtime.Object { return deepCopy(o) }

// DeepCopyObject implements runtime.Object.
func (l *List[T]) DeepCopyObject() runtime.Object { return deepCopy(l) }

func deepCopy[T any](from *T) *T {
	// Neither step can fail on these types.
	encoded, _ := json.Marshal(from)
	to := new(T)
	_ = json.Unmarshal(encoded, to)
	return to
}

// Install gives the function that registers a type and its list as a kind.
func Install[T any, Pointer interface {
	*T
	runtime.Object
}](kind schema.GroupVersionKind) func(*runtime.Scheme) error {
	return func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypeWithName(kind, Pointer(new(T)))
		scheme.AddKnownTypeWithName(kind.GroupVersion().WithKind(kind.Kind+"List"), &List[T]{})
		metav1.AddToGroupVersion(scheme, kind.GroupVersion())
		return nil
	}
}
