package kinds

import (
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
)

// Lease shows who leads, and which kubelets still report.
var Lease = &Kind{
	GroupVersionKind: coordinationv1.SchemeGroupVersion.WithKind("Lease"),
	Resource:         "leases",
	Required:         true,
	Signatures:       []Path{{"spec", "leaseDurationSeconds"}},
	Stamps: func(object Object) []Stamp {
		lease := object.(*coordinationv1.Lease)
		if lease.Spec.RenewTime == nil {
			return nil
		}
		writer := ownClock(lease)
		if lease.Namespace == corev1.NamespaceNodeLease {
			writer = lease.Name
		}
		return []Stamp{{writer, lease.Spec.RenewTime.Time}}
	},
	Keep: allow(func(from, to *coordinationv1.Lease) {
		to.Spec.HolderIdentity = from.Spec.HolderIdentity
		to.Spec.LeaseDurationSeconds = from.Spec.LeaseDurationSeconds
		to.Spec.AcquireTime = from.Spec.AcquireTime
		to.Spec.RenewTime = from.Spec.RenewTime
		to.Spec.LeaseTransitions = from.Spec.LeaseTransitions
	}),
}

// TimedLeases are the namespaces and names of those whose every renewal is recorded.
var TimedLeases = [][2]string{{"openshift-cluster-version", "version"}, {"kube-system", "kube-controller-manager"}}
