package kubelet

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These are a real kubelet's.
const (
	nodeLeaseSeconds = 40
	nodeLeaseRenewal = 10 * time.Second
)

// renewal is a node's latest.
type renewal struct {
	bootID string
	at     time.Time
}

// renewLeases does so as each node boots and every ten seconds, but not while the node is off or cut off.
// kwok's own renewals would go on for a dead node.
func (k *Kubelet) renewLeases(ctx context.Context) {
	for _, node := range k.cluster.AllNodes() {
		last := k.renewals[node.Name]
		bootID := node.Status.NodeInfo.BootID
		due := last.bootID != bootID || time.Since(last.at) >= nodeLeaseRenewal
		if !due || node.Annotations[powerAnnotation] != "on" || k.cutOff(node.Name) {
			continue
		}
		// One that fails is repeated on the next pass.
		if k.renewLease(ctx, node) == nil {
			k.renewals[node.Name] = renewal{bootID: bootID, at: time.Now()}
		}
	}
}

func (k *Kubelet) renewLease(ctx context.Context, node *corev1.Node) error {
	leases := k.cluster.CoordinationV1().Leases(corev1.NamespaceNodeLease)
	spec := coordinationv1.LeaseSpec{HolderIdentity: &node.Name, LeaseDurationSeconds: new(int32(nodeLeaseSeconds)), RenewTime: new(metav1.NowMicro())}
	lease, err := leases.Get(ctx, node.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		owner := metav1.OwnerReference{APIVersion: "v1", Kind: "Node", Name: node.Name, UID: node.UID}
		meta := metav1.ObjectMeta{Name: node.Name, OwnerReferences: []metav1.OwnerReference{owner}}
		_, err = leases.Create(ctx, &coordinationv1.Lease{ObjectMeta: meta, Spec: spec}, metav1.CreateOptions{})
		return err
	}
	if err != nil {
		return err
	}
	lease.Spec = spec
	_, err = leases.Update(ctx, lease, metav1.UpdateOptions{})
	return err
}
