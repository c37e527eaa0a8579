package lab

import (
	"context"
	"errors"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/process"
)

// hostCVO stands in for a management cluster. It runs the cluster-version operator outside the lab's nodes,
// and replaces it when the release in ConfigMap management/hosted-cluster changes.
func (l *Lab) hostCVO(ctx context.Context, clients *kube.Clients) error {
	const namespace, name = "management", "hosted-cluster"
	if err := errors.Join(clients.EnsureNamespace(ctx, namespace), clients.EnsureNamespace(ctx, payload.CVONamespace)); err != nil {
		return err
	}
	client := clients.CoreV1().ConfigMaps(namespace)
	if _, err := client.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{"release": payload.Initial.Image()}}, metav1.CreateOptions{}); err != nil {
		return err
	}
	l.outside.Go(func() {
		var running *process.Process
		var current payload.Release
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			spec, err := client.Get(ctx, name, metav1.GetOptions{})
			if err != nil {
				return
			}
			wanted, exists := payload.Find(spec.Data["release"])
			if !exists || (running != nil && wanted == current && !running.Exited()) {
				return
			}
			if running != nil {
				running.Stop(time.Minute)
			}
			command := l.cvoCommand(namespace, wanted.Image())
			running, _ = process.Start(io.Discard, command[0], command[1:]...) // tried again on the next pass
			current = wanted
		}, 2*kube.Tick)
		if running != nil {
			running.Stop(0)
		}
	})
	return nil
}
