// Package components measures a plain Kubernetes cluster, which has no operators
// to report on it: its static pods, its kubelets, and the add-ons in kube-system.
package components

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Namespace holds the static pods and the add-ons.
const Namespace = metav1.NamespaceSystem

// The components that an upgrade of Kubernetes replaces.
const (
	Etcd              = "etcd"
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
	Proxy             = "kube-proxy"
	DNS               = "coredns"
	Kubelet           = "kubelet"
)

// ControlPlane lists its components in the order in which kubeadm replaces them.
func ControlPlane() []string { return []string{Etcd, APIServer, ControllerManager, Scheduler} }

// Of names the component that a pod of kube-system runs, or is "".
func Of(pod *corev1.Pod) string {
	if !timeline.Static(pod) {
		return ofWorkload(timeline.WorkloadOf(pod))
	}
	// The kubelet names a mirror pod after its manifest and its node.
	manifest := strings.TrimSuffix(pod.Name, "-"+pod.Spec.NodeName)
	for _, name := range append(ControlPlane(), Proxy) {
		if name == manifest || name == pod.Labels["component"] {
			return name
		}
	}
	return ""
}

func ofWorkload(key string) string {
	switch key {
	case "DaemonSet/" + Proxy:
		return Proxy
	case "Deployment/" + DNS, "DaemonSet/" + DNS:
		return DNS
	}
	return ""
}

// VersionOf is the tag of a component's image. It is "" for an image that has only a digest.
func VersionOf(pod *corev1.Pod) string {
	containers := pod.Spec.Containers
	if len(containers) == 0 {
		return ""
	}
	component := Of(pod)
	named := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == component })
	image, _, _ := strings.Cut(containers[max(named, 0)].Image, "@")
	// A registry's port has a colon too.
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}

// Pods lists those that run a component at a time.
func Pods(t *timeline.Timeline, component string, at time.Time) (pods []*corev1.Pod) {
	for _, series := range t.Pods.In(Namespace) {
		// The name is looked at first, since most other pods would have to be unpacked.
		if !strings.HasPrefix(series.Name, component+"-") {
			continue
		}
		pod := series.At(at)
		if pod != nil && Of(pod) == component && !timeline.PodFinished(pod) {
			pods = append(pods, pod)
		}
	}
	return pods
}
