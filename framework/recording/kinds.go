package recording

import (
	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is a typed API object of one of the Kinds.
type Object interface {
	metav1.Object
	runtime.Object
}

// Kind is a kind of object that recordings hold.
type Kind struct {
	schema.GroupVersionKind
	Resource string
	empty    Object
}

// Kinds lists every kind that a monitor or a diagnosis reads.
func Kinds() []Kind { return kinds[:] }

var kinds = [...]Kind{
	{configv1.GroupVersion.WithKind("ClusterVersion"), "clusterversions", &configv1.ClusterVersion{}},
	{configv1.GroupVersion.WithKind("ClusterOperator"), "clusteroperators", &configv1.ClusterOperator{}},
	{configv1.GroupVersion.WithKind("Infrastructure"), "infrastructures", &configv1.Infrastructure{}},
	{mcfgv1.GroupVersion.WithKind("MachineConfigPool"), "machineconfigpools", &mcfgv1.MachineConfigPool{}},
	{corev1.SchemeGroupVersion.WithKind("Namespace"), "namespaces", &corev1.Namespace{}},
	{corev1.SchemeGroupVersion.WithKind("Node"), "nodes", &corev1.Node{}},
	{corev1.SchemeGroupVersion.WithKind("Pod"), "pods", &corev1.Pod{}},
	{corev1.SchemeGroupVersion.WithKind("Event"), "events", &corev1.Event{}},
	{appsv1.SchemeGroupVersion.WithKind("Deployment"), "deployments", &appsv1.Deployment{}},
	{appsv1.SchemeGroupVersion.WithKind("DaemonSet"), "daemonsets", &appsv1.DaemonSet{}},
	{appsv1.SchemeGroupVersion.WithKind("StatefulSet"), "statefulsets", &appsv1.StatefulSet{}},
	{policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"), "poddisruptionbudgets", &policyv1.PodDisruptionBudget{}},
	{coordinationv1.SchemeGroupVersion.WithKind("Lease"), "leases", &coordinationv1.Lease{}},
	{admissionv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration"), "validatingwebhookconfigurations", &admissionv1.ValidatingWebhookConfiguration{}},
	{admissionv1.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration"), "mutatingwebhookconfigurations", &admissionv1.MutatingWebhookConfiguration{}},
}

// New returns an empty object of the kind.
func (k Kind) New() Object { return k.empty.DeepCopyObject().(Object) }

// newObject returns nil for a kind that is not one of ours.
func newObject(kind schema.GroupKind) Object {
	for _, k := range kinds {
		if k.GroupKind() == kind {
			return k.New()
		}
	}
	return nil
}

// ConfigMapLock is the annotation of a Lease that stands for the ConfigMap in which a cluster-version operator before 4.11 keeps its lock.
const ConfigMapLock = "upgradecheck/configmap-lock"
