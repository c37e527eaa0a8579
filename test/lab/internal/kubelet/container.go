package kubelet

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/process"
)

const terminationGrace = time.Minute

// container is the process of the cluster-version operator's current pod.
type container struct {
	pod     types.UID
	node    string
	process *process.Process
	status  corev1.ContainerStatus
}

func (c *container) stop(grace time.Duration) {
	if c.process != nil {
		c.process.Stop(grace)
	}
	*c = container{}
}

// syncCVO keeps one process running for the pod, which is nil if there is none.
func (k *Kubelet) syncCVO(ctx context.Context, pod *corev1.Pod) {
	c := &k.cvo
	if pod == nil || pod.UID != c.pod {
		c.stop(terminationGrace)
	}
	if pod == nil {
		return
	}
	now := metav1.Now().Rfc3339Copy()
	if c.process != nil && c.process.Exited() {
		last := &corev1.ContainerStateTerminated{
			ContainerID: c.status.ContainerID, ExitCode: int32(c.process.ExitCode()), Reason: "Error", StartedAt: c.status.State.Running.StartedAt, FinishedAt: now,
		}
		if last.ExitCode == 0 {
			last.Reason = "Completed"
		}
		c.status.RestartCount++
		c.status.LastTerminationState.Terminated = last
		c.process = nil
	}
	if c.process == nil {
		log := k.Log(payload.CVONamespace, payload.CVOName)
		command := k.CVOCommand(pod)
		started, err := process.Start(log, command[0], command[1:]...)
		if err != nil {
			fmt.Fprintln(log, err)
			return
		}
		c.pod = pod.UID
		c.node = pod.Spec.NodeName
		c.process = started
		c.status.ContainerID = "lab://" + string(uuid.NewUUID())
		c.status.Ready = true
		c.status.State.Running = &corev1.ContainerStateRunning{StartedAt: now}
	}
	if !k.cutOff(pod.Spec.NodeName) {
		_ = k.setStatus(ctx, pod, "127.0.0.1", corev1.PodRunning, c.status) // repeated on the next pass
	}
}
