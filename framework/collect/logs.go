package collect

import (
	"context"
	"io"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/internal/redact"
)

const (
	logLines   = 200
	logBytes   = 256 << 10
	logTimeout = 4 * time.Second
)

// Logs records the redacted end of each container's output, or why it could not be read.
func Logs(ctx context.Context, c *cluster.Cluster, pods []types.NamespacedName, out *recording.Writer) {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(8)
	for _, name := range pods {
		group.Go(func() error {
			for _, log := range podLogs(ctx, c, name) {
				out.Append(recording.Entry{Type: recording.TypeLog, Log: &log})
			}
			return nil
		})
	}
	_ = group.Wait() // failures are in the entries
}

func podLogs(ctx context.Context, c *cluster.Cluster, name types.NamespacedName) (logs []recording.Log) {
	client := c.Kubernetes.CoreV1().Pods(name.Namespace)
	// The whole pod is needed to know which values to take out of its output.
	pod, err := client.Get(ctx, name.Name, metav1.GetOptions{})
	if err != nil {
		return []recording.Log{{Namespace: name.Namespace, Pod: name.Name, Error: redact.Text(err.Error())}}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		var wanted []bool
		if container.State.Waiting == nil {
			wanted = append(wanted, false)
		}
		if container.LastTerminationState.Terminated != nil {
			wanted = append(wanted, true)
		}
		for _, previous := range wanted {
			log := recording.Log{Namespace: pod.Namespace, Pod: pod.Name, Container: container.Name, Previous: previous}
			text, err := readAll(ctx, client.GetLogs(pod.Name, &corev1.PodLogOptions{
				Container: container.Name, Previous: previous, TailLines: new(int64(logLines)), LimitBytes: new(int64(logBytes)),
			}))
			if err != nil {
				log.Error = redact.Text(err.Error())
			} else {
				log.Text = redact.SecretsOf(pod.Spec).Redact(string(text))
			}
			logs = append(logs, log)
		}
	}
	return logs
}

// readAll streams, since only then does client-go pass on the server's own error.
func readAll(ctx context.Context, request *rest.Request) ([]byte, error) {
	stream, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(stream)
}
