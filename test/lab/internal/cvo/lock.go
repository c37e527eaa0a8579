package cvo

import (
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// observedLock knows whether the lease was last seen in another's hands.
type observedLock struct {
	resourcelock.Interface
	inherited atomic.Bool
}

func newLock(config *rest.Config, settings Settings) (*observedLock, error) {
	// As in client-go's own lock, one hung request must not use up the renew deadline.
	config = rest.CopyConfig(config)
	_, renewDeadline := settings.lease()
	config.Timeout = renewDeadline / 2
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	lease := &resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: payload.CVONamespace, Name: "version"}, Client: client.CoordinationV1(),
		LockConfig: resourcelock.ResourceLockConfig{Identity: fmt.Sprintf("%s_%s", settings.Node, uuid.NewUUID())},
	}
	if settings.Defects.ConfigMapLock {
		return &observedLock{Interface: &configMapLock{LeaseLock: lease, client: client.CoreV1().ConfigMaps(payload.CVONamespace)}}, nil
	}
	return &observedLock{Interface: lease}, nil
}

func (l *observedLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if err == nil && record.HolderIdentity != l.Identity() {
		l.inherited.Store(record.HolderIdentity != "")
	}
	return record, raw, err
}

// configMapLock is the kind that client-go has dropped. It takes only its names from the LeaseLock.
type configMapLock struct {
	*resourcelock.LeaseLock
	client  corev1client.ConfigMapInterface
	version string
}

func (l *configMapLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	object, err := l.client.Get(ctx, l.LeaseMeta.Name, metav1.GetOptions{})
	if err != nil {
		return nil, nil, err
	}
	l.version = object.ResourceVersion
	record := &resourcelock.LeaderElectionRecord{}
	raw := []byte(object.Annotations[resourcelock.LeaderElectionRecordAnnotationKey])
	return record, raw, json.Unmarshal(raw, record)
}

func (l *configMapLock) object(record resourcelock.LeaderElectionRecord) *corev1.ConfigMap {
	raw, _ := json.Marshal(record) // strings, numbers and times always encode
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name: l.LeaseMeta.Name, ResourceVersion: l.version, Annotations: map[string]string{resourcelock.LeaderElectionRecordAnnotationKey: string(raw)},
	}}
}

func (l *configMapLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.written(l.client.Create(ctx, l.object(record), metav1.CreateOptions{}))
}

func (l *configMapLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.written(l.client.Update(ctx, l.object(record), metav1.UpdateOptions{}))
}

func (l *configMapLock) written(object *corev1.ConfigMap, err error) error {
	if err == nil {
		l.version = object.ResourceVersion
	}
	return err
}
