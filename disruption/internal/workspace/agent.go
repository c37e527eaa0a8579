package workspace

import (
	_ "embed"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

//go:embed agent.sh
var script string

const (
	// agentName is $0 of every fault pod, so that people can tell what it is.
	agentName       = "upgradecheck-fault"
	orderAnnotation = "upgradecheck/order"
	// longestWait bounds the life of a staged pod whose runner has died.
	longestWait = 48 * time.Hour
)

// Task is what a fault pod is staged to do.
type Task struct {
	// Action is kill, cut, reboot or sweep.
	Action string
	// Fault is the fault's ID.
	Fault       int
	Scope, Mode string
	Length      time.Duration
}

// Order sets a staged pod off, with what could not be known earlier.
type Order struct {
	Container, Pod string
	Port           int
	Delay          time.Duration
	// Within is how soon the node must get the order for it to count.
	Within time.Duration
}

// Proof is a fault pod's termination message.
type Proof struct {
	Error   string `json:"error"`
	Packets int64  `json:"packets"`
	// Early is set when a cut was undone before its time.
	Early  bool   `json:"early"`
	BootID string `json:"bootID"`
}

func arguments(pairs ...string) (args []string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			args = append(args, "--"+pairs[i]+"="+pairs[i+1])
		}
	}
	return args
}

func milliseconds(d time.Duration) string { return fmt.Sprint(d.Milliseconds()) }

func (w *Workspace) orderText(o Order) string {
	return strings.Join(arguments("container", o.Container, "pod", o.Pod, "port", fmt.Sprint(o.Port),
		"delay", milliseconds(o.Delay), "expires", fmt.Sprint(w.clusterTime().Add(o.Within).Unix())), " ")
}

// shell runs a script with its arguments. The kubelet would otherwise take "$(" and "$$" for its own.
func shell(script string, args ...string) []string {
	command := append([]string{"sh", "-c", script}, args...)
	for i := range command {
		command[i] = strings.ReplaceAll(command[i], "$", "$$")
	}
	return command
}

// podSpec stays on its node whatever the taints, never runs twice, and holds no credential.
func (w *Workspace) podSpec(node string, container corev1.Container) corev1.PodSpec {
	container.Name, container.Image, container.ImagePullPolicy = "fault", w.image, corev1.PullIfNotPresent
	return corev1.PodSpec{
		NodeName: node, Containers: []corev1.Container{container}, RestartPolicy: corev1.RestartPolicyNever,
		Tolerations:                  []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		AutomountServiceAccountToken: new(false), EnableServiceLinks: new(false), TerminationGracePeriodSeconds: new(int64(5)),
	}
}

// agentPod needs only sh and chroot of its image.
func (w *Workspace) agentPod(node string, task Task) *corev1.Pod {
	table := fmt.Sprintf("upgradecheck_%s_%d", w.Run, task.Fault)
	spec := w.podSpec(node, corev1.Container{
		Command:         shell(`exec chroot /host /bin/bash -c "$0" "$@" 3>/dev/termination-log 4</order`, script, agentName),
		Args:            arguments("action", task.Action, "table", table, "scope", task.Scope, "mode", task.Mode, "milliseconds", milliseconds(task.Length)),
		SecurityContext: &corev1.SecurityContext{Privileged: new(true), RunAsUser: new(int64(0))},
		VolumeMounts:    []corev1.VolumeMount{{Name: "host", MountPath: "/host"}, {Name: "order", MountPath: "/order"}},
		StartupProbe: &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: shell("test -s /dev/termination-log")}},
			PeriodSeconds: 1, TimeoutSeconds: 10, FailureThreshold: 120,
		},
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	})
	spec.HostPID = true
	spec.HostNetwork = true
	spec.ActiveDeadlineSeconds = new(int64(longestWait.Seconds()))
	spec.Volumes = []corev1.Volume{
		{Name: "host", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/"}}},
		// The kubelet rewrites this file when the annotation changes, so the pod needs no access to the API.
		{Name: "order", VolumeSource: corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: []corev1.DownwardAPIVolumeFile{
			{Path: "order", FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + orderAnnotation + "']"}},
		}}}},
	}
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{GenerateName: fmt.Sprintf("%s-%d-", task.Action, task.Fault), Labels: w.Labels()}, Spec: spec}
}
