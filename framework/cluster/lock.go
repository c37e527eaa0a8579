package cluster

import (
	"context"
	"encoding/json"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// CVOLock reads the cluster-version operator's Lease or, before 4.11, the ConfigMap that serves as one.
func (c *Cluster) CVOLock(ctx context.Context) (*coordinationv1.Lease, error) {
	lease, err := c.Kubernetes.CoordinationV1().Leases(acknowledgement.Namespace).Get(ctx, "version", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		if lock, err := c.Kubernetes.CoreV1().ConfigMaps(acknowledgement.Namespace).Get(ctx, "version", metav1.GetOptions{}); err == nil {
			return LeaseOf(lock), nil
		}
	}
	return lease, err
}

// LeaseOf gives a ConfigMap's lock the form of a Lease, and takes nothing else of it.
func LeaseOf(lock *corev1.ConfigMap) *coordinationv1.Lease {
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Namespace: lock.Namespace, Name: lock.Name, UID: lock.UID, CreationTimestamp: lock.CreationTimestamp, Annotations: map[string]string{kinds.ConfigMapLock: "true"},
	}}
	var record resourcelock.LeaderElectionRecord
	if json.Unmarshal([]byte(lock.Annotations[resourcelock.LeaderElectionRecordAnnotationKey]), &record) == nil {
		lease.Spec = resourcelock.LeaderElectionRecordToLeaseSpec(&record)
	}
	return lease
}
