// Package kinds is the table of the kinds of object that are recorded. The collector, the dump reader and the
// check of permissions all follow it, so a new kind is one file here and one line in All.
package kinds

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// All lists every kind.
func All() []*Kind { return all }

var all = []*Kind{
	ClusterVersion,
	ClusterOperator,
	Infrastructure,
	MachineConfigPool,
	Namespace,
	Node,
	Pod,
	Event,
	Deployment,
	DaemonSet,
	StatefulSet,
	PodDisruptionBudget,
	Lease,
	ValidatingWebhookConfiguration,
	MutatingWebhookConfiguration,
	ResourceQuota,
	MachineConfigNode,
	PersistentVolumeClaim,
	PersistentVolume,
	CertificateSigningRequest,
	APIService,
	PodNetworkConnectivityCheck,
	SecurityContextConstraints,
	Service,
	EndpointSlice,
	HorizontalPodAutoscaler,
	APIRequestCount,
	ClusterServiceVersion,
	VirtualMachineInstance,
	LonghornReplica,
	LonghornSetting,
}

// Object is a typed API object of one of the kinds.
type Object interface {
	metav1.Object
	runtime.Object
}

// Kind is one row of the table.
type Kind struct {
	schema.GroupVersionKind
	Resource string
	// Required kinds are those of the first release. A run needs permission for them, and a report says when one is missing.
	// Any other is read if the cluster serves it and the user may, so that existing roles and recordings keep working.
	Required bool
	// ListedOnce kinds are read when a recording begins, and not watched. They are large or change often, and matter before an upgrade.
	ListedOnce bool
	// LabelSelector, if set, narrows what is read from a cluster.
	LabelSelector string
	// Keyword, if set, is in every object that a rule reads. A dump's file of this kind that lacks it is not parsed.
	Keyword string
	// Keep is the allow-list of the fields that are recorded.
	Keep AllowList
	// Signatures are paths to fields that no other kind has. They tell the kind of an object that was saved without it.
	Signatures []Path
	// Stamps, if set, gives the times at which an object is known to have been written. A dump's "now" is the newest of these.
	Stamps func(Object) []Stamp
	// OtherGroup serves, or once served, the kind too.
	OtherGroup string
	// ComesAndGoes is set if an object that a later list lacks has been deleted. People list the other kinds by name.
	ComesAndGoes bool
	// Install registers the kind's Go types, if client-go does not know them.
	Install func(*runtime.Scheme) error
}

// Path leads to a field. In a list it takes the first item.
type Path []string

// Stamp is a time, by the clock of whoever wrote it.
type Stamp struct {
	Clock string
	Time  time.Time
}

// New returns an empty object of the kind.
func (k *Kind) New() Object { return k.Keep.empty() }

// Named returns nil for a kind that is not in the table.
func Named(name string) *Kind {
	for _, kind := range all {
		if kind.Kind == name {
			return kind
		}
	}
	return nil
}

// New returns an empty object, or nil for a kind that is not in the table.
func New(groupKind schema.GroupKind) Object {
	kind := Named(groupKind.Kind)
	if kind == nil || kind.Group != groupKind.Group {
		return nil
	}
	return kind.New()
}

// ownClock names the clock of a writer that is known only by the object that it wrote.
func ownClock(object Object) string { return object.GetNamespace() + "/" + object.GetName() }
