package kubelet

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

const (
	downloadTime = 300 * time.Millisecond
	crashBackOff = 3 * time.Second
)

// Fate is how a pod's container behaves. The zero value is a healthy one.
type Fate struct {
	StartsAfter time.Duration
	// Await, if set, is asked until it lets the container start.
	Await func() bool
	// PullError is why its image cannot be pulled.
	PullError string
	// ExitCode, if not zero, is how it exits each time, after printing LastWords.
	ExitCode  int32
	LastWords string
	// ProbeStatus, if not zero, is the HTTP error that it gives its readiness probe.
	ProbeStatus int
	// Misaddressed pods are told one address while the network is programmed for another.
	Misaddressed bool
}

type sandbox struct {
	Fate
	created time.Time
	// address is what the pod is told, and programmed is what the network routes.
	address, programmed string
	networked           bool
	probed              time.Time
	fault               faultProcess
}

func (k *Kubelet) newSandbox(pod *corev1.Pod) *sandbox {
	s := &sandbox{created: time.Now(), address: k.nextAddress()}
	for _, decide := range k.Defects.Fates {
		if fate := decide(pod); fate != nil {
			s.Fate = *fate
			break
		}
	}
	if pod.Labels[kube.AppLabel] == payload.RetrievalApp {
		s.StartsAfter = downloadTime
		if _, exists := payload.Find(kube.Image(pod.Spec)); !exists {
			s.PullError = "manifest unknown"
		}
	}
	s.programmed = s.address
	if s.Misaddressed {
		s.programmed = k.nextAddress()
	}
	return s
}

func (k *Kubelet) nextAddress() string {
	k.addresses++
	return fmt.Sprintf("10.129.%d.%d", k.addresses/250%250, 2+k.addresses%250)
}

func (k *Kubelet) syncPod(ctx context.Context, pod *corev1.Pod, s *sandbox) {
	if time.Since(s.created) < s.StartsAfter || (s.Await != nil && !s.Await()) {
		return
	}
	s.Await = nil
	probeFailure := s.probeFailure()
	runsToCompletion := pod.Spec.RestartPolicy != corev1.RestartPolicyAlways
	ordinary := s.PullError == "" && s.ExitCode == 0 && probeFailure == "" && !runsToCompletion
	if !s.networked {
		s.networked = k.attach(ctx, pod, s, ordinary) == nil
		return
	}
	since := metav1.NewTime(s.created).Rfc3339Copy()
	running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: since}}
	// A write that fails, say on a stale cache, is repeated on the next pass.
	switch {
	case s.PullError != "":
		_ = k.setStatus(ctx, pod, s.address, corev1.PodPending, corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{
			Reason: "ErrImagePull", Message: fmt.Sprintf("initializing source docker://%s: %s", kube.Image(pod.Spec), s.PullError),
		}}})
	case s.ExitCode != 0:
		_ = k.crash(ctx, pod, s)
	case probeFailure != "":
		if time.Since(s.probed) > 2*time.Second {
			s.probed = time.Now()
			about := corev1.ObjectReference{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID}
			k.events.Event(&about, corev1.EventTypeWarning, "Unhealthy", "Readiness probe failed: "+probeFailure)
		}
		_ = k.setStatus(ctx, pod, s.address, corev1.PodRunning, corev1.ContainerStatus{State: running})
	case runsToCompletion:
		_ = k.setStatus(ctx, pod, s.address, corev1.PodSucceeded, corev1.ContainerStatus{State: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: since, FinishedAt: since},
		}})
	case pod.Status.Phase == corev1.PodRunning && !kube.PodReady(pod):
		// The controller manager marked it unready while its node was down.
		_ = k.setStatus(ctx, pod, s.address, corev1.PodRunning, corev1.ContainerStatus{Ready: true, State: running})
	}
}

func (s *sandbox) probeFailure() string {
	switch {
	case s.address != s.programmed:
		return fmt.Sprintf(`Get "http://%[1]s:1936/healthz/ready": dial tcp %[1]s:1936: connect: no route to host`, s.address)
	case s.ProbeStatus != 0:
		return fmt.Sprintf("HTTP probe failed with statuscode: %d", s.ProbeStatus)
	}
	return ""
}

// attach records the pod's network as OVN does, and hands an ordinary pod to kwok.
func (k *Kubelet) attach(ctx context.Context, pod *corev1.Pod, s *sandbox, ordinary bool) error {
	annotations := fmt.Sprintf(`"k8s.ovn.org/pod-networks":%q`, fmt.Sprintf(`{"default":{"ip_addresses":["%s/23"]}}`, s.programmed))
	if ordinary {
		annotations += fmt.Sprintf(",%q:%q", addressAnnotation, s.address)
	}
	_, err := k.cluster.CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType,
		[]byte(`{"metadata":{"annotations":{`+annotations+`}}}`), metav1.PatchOptions{})
	return err
}

func (k *Kubelet) crash(ctx context.Context, pod *corev1.Pod, s *sandbox) error {
	restarts := int32(min(time.Since(s.created)/crashBackOff, 1000)) + 1
	exited := metav1.NewTime(s.created.Add(time.Duration(restarts-1) * crashBackOff)).Rfc3339Copy()
	if len(pod.Status.ContainerStatuses) == 0 {
		fmt.Fprintln(k.Log(pod.Namespace, pod.Spec.Containers[0].Name), s.LastWords)
	}
	return k.setStatus(ctx, pod, s.address, corev1.PodRunning, corev1.ContainerStatus{
		RestartCount: restarts,
		State:        corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff", Message: "back-off restarting failed container"}},
		LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ExitCode: s.ExitCode, Reason: "Error", Message: s.LastWords, StartedAt: exited, FinishedAt: exited,
		}},
	})
}

// setStatus writes the state of a pod's only container, if it has changed.
func (k *Kubelet) setStatus(ctx context.Context, have *corev1.Pod, address string, phase corev1.PodPhase, container corev1.ContainerStatus) error {
	pod := have.DeepCopy()
	container.Name = pod.Spec.Containers[0].Name
	container.Image = kube.Image(pod.Spec)
	pod.Status.Phase = phase
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{container}
	pod.Status.PodIP, pod.Status.PodIPs = address, []corev1.PodIP{{IP: address}}

	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now()}
	if container.Ready {
		ready.Status = corev1.ConditionTrue
	}
	switch i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady }); {
	case i < 0:
		pod.Status.Conditions = append(pod.Status.Conditions, ready)
	case pod.Status.Conditions[i].Status != ready.Status:
		pod.Status.Conditions[i] = ready
	}
	if equality.Semantic.DeepEqual(have.Status, pod.Status) {
		return nil
	}
	_, err := k.cluster.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return err
}
