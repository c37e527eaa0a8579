package kinds

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// AllowList copies the fields of a kind that may be recorded. What it does not name is dropped, so a field that Kubernetes adds later cannot leak.
type AllowList struct {
	empty func() Object
	copy  func(from, to Object)
}

// allow makes an allow-list from a function that copies all but the metadata.
func allow[T any, Pointer interface {
	*T
	Object
}](copyFields func(from, to Pointer)) AllowList {
	return AllowList{
		empty: func() Object { return Pointer(new(T)) },
		copy:  func(from, to Object) { copyFields(from.(Pointer), to.(Pointer)) },
	}
}

// Redact returns the part of an object that is recorded. The two share memory, and the argument's messages are masked in place.
func (k *Kind) Redact(object Object) Object {
	kept := k.New()
	kept.GetObjectKind().SetGroupVersionKind(k.GroupVersionKind)
	copyMetadata(object, kept)
	k.Keep.copy(object, kept)
	return kept
}

func copyMetadata(from, to Object) {
	to.SetNamespace(from.GetNamespace())
	to.SetName(from.GetName())
	to.SetGenerateName(from.GetGenerateName())
	to.SetUID(from.GetUID())
	to.SetGeneration(from.GetGeneration())
	to.SetCreationTimestamp(from.GetCreationTimestamp())
	to.SetDeletionTimestamp(from.GetDeletionTimestamp())
	to.SetDeletionGracePeriodSeconds(from.GetDeletionGracePeriodSeconds())
	to.SetLabels(from.GetLabels())
	to.SetOwnerReferences(from.GetOwnerReferences())
	to.SetFinalizers(from.GetFinalizers())
	to.SetAnnotations(keptAnnotations(from.GetAnnotations()))
}

// The annotations that are kept.
const (
	// MachineConfigPrefix begins those with which the machine-config operator drives a node.
	MachineConfigPrefix = "machineconfiguration.openshift.io/"
	// PodNetworks has the addresses that OVN has programmed for a pod.
	PodNetworks = "k8s.ovn.org/pod-networks"
	// SCC names the security context constraints that a pod was admitted under.
	SCC = "openshift.io/scc"
	// CommonName is the name that a certificate signing request asks for. It stands in for the request itself.
	CommonName = "upgradecheck/common-name"
	// MaxOpenShiftVersion is the newest minor version that an add-on supports. It stands in for OLM's properties.
	MaxOpenShiftVersion = "upgradecheck/max-openshift-version"
	// FromMetric marks an APIRequestCount that stands for a metric of an API server, which names no caller.
	FromMetric = "upgradecheck/from-metric"
	// ConfigMapLock marks a Lease that stands for the ConfigMap in which a cluster-version operator before 4.11 keeps its lock.
	ConfigMapLock = "upgradecheck/configmap-lock"
)

var namedAnnotations = []string{corev1.MirrorPodAnnotationKey, PodNetworks, SCC, CommonName, MaxOpenShiftVersion, FromMetric, ConfigMapLock}

func keptAnnotations(annotations map[string]string) map[string]string {
	var kept map[string]string
	for key, value := range annotations {
		named := slices.Contains(namedAnnotations, key)
		if !named && !strings.HasPrefix(key, MachineConfigPrefix) {
			continue
		}
		if kept == nil {
			kept = map[string]string{}
		}
		kept[key] = redact.Text(value)
	}
	return kept
}

func mask(text *string) { *text = redact.Text(*text) }
