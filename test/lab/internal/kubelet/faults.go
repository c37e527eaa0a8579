package kubelet

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

// No container runs in the lab. For a fault pod, the kubelet reads the pod's
// arguments and its order, and does the equivalent to the lab's real parts.
const orderAnnotation = "upgradecheck/order"

// faultProcess is the state of a fault pod's container.
type faultProcess struct {
	// acts is when it does so, once it has its order.
	acts time.Time
	cut  *cut
	// proof is set when it has exited.
	proof *proof
}

type proof struct {
	Error   string `json:"error,omitempty"`
	Packets int    `json:"packets,omitempty"`
	BootID  string `json:"bootID,omitempty"`
}

type arguments map[string]string

func argumentsOf(pod *corev1.Pod) arguments {
	args := arguments{}
	for _, arg := range slices.Concat(pod.Spec.Containers[0].Args, strings.Fields(pod.Annotations[orderAnnotation])) {
		key, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		args[key] = value
	}
	return args
}

func (a arguments) number(key string) int64 {
	n, _ := strconv.ParseInt(a[key], 10, 64) // one that is absent is zero
	return n
}

// stepFault acts without touching the API, which a cut may be holding up.
func (k *Kubelet) stepFault(ctx context.Context, pod *corev1.Pod, node *corev1.Node, f *faultProcess) {
	args := argumentsOf(pod)
	switch {
	case f.proof != nil || args["action"] == "hold":
	case f.cut != nil:
		if packets, over := f.cut.result(); over {
			f.proof = &proof{Packets: packets}
		}
	case args["action"] == "sweep":
		f.proof = &proof{} // a cut ends with its pod here, and leaves no table
	case args["expires"] == "":
	case f.acts.IsZero() && time.Now().Unix() > args.number("expires"):
		f.proof = &proof{Error: "its order came too late to act on"}
	default:
		if f.acts.IsZero() {
			f.acts = time.Now().Add(time.Duration(args.number("delay")) * time.Millisecond)
		}
		if !time.Now().Before(f.acts) {
			k.act(ctx, node, args, f)
		}
	}
}

func (k *Kubelet) act(ctx context.Context, node *corev1.Node, args arguments, f *faultProcess) {
	hostsCVO := k.cvo.process != nil && k.cvo.node == node.Name
	switch action := args["action"]; {
	case (action == "kill" || args["scope"] == "cvo") && (!hostsCVO || k.cvo.status.ContainerID != "lab://"+args["container"]):
		f.proof = &proof{Error: "no process of container " + args["container"] + " runs on this node"}
	case action == "kill":
		k.cvo.process.Stop(0)
		f.proof = &proof{}
	case action == "cut":
		f.cut = k.startCut(node.Name, args["scope"], args["mode"] == "drop", hostsCVO, time.Duration(args.number("milliseconds"))*time.Millisecond)
	case action == "reboot":
		if hostsCVO && args["mode"] == "forced" {
			k.cvo.process.Stop(0)
		}
		f.proof = &proof{BootID: node.Status.NodeInfo.BootID}
		go func() { _ = k.Reboot(ctx, node.Name, "") }() // it fails only when the lab ends
	default:
		f.proof = &proof{Error: "unknown action " + action}
	}
}

func (k *Kubelet) reportFault(ctx context.Context, pod *corev1.Pod, s *sandbox) {
	since := metav1.NewTime(s.created).Rfc3339Copy()
	phase := corev1.PodRunning
	status := corev1.ContainerStatus{Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: since}}}
	if p := s.fault.proof; p != nil {
		message, _ := json.Marshal(p) // strings and numbers always encode
		exit := &corev1.ContainerStateTerminated{Reason: "Completed", Message: string(message), StartedAt: since, FinishedAt: since}
		phase = corev1.PodSucceeded
		if p.Error != "" {
			phase = corev1.PodFailed
			exit.Reason = "Error"
			exit.ExitCode = 1
		}
		status = corev1.ContainerStatus{State: corev1.ContainerState{Terminated: exit}}
	}
	_ = k.setStatus(ctx, pod, s.address, phase, status) // repeated on the next pass
}

func (k *Kubelet) readyMasters() (n int) {
	for _, node := range k.cluster.AllNodes() {
		if _, master := node.Labels[kube.RoleLabel("master")]; master && kube.NodeReady(node) {
			n++
		}
	}
	return n
}
