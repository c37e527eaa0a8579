package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

const (
	// OwnedLabel is on all that the lab creates on a real cluster outside its own namespaces, and an annotation of the nodes.
	OwnedLabel = "lab.upgradecheck.invalid/owned"
	// ServiceAccount is in each namespace whose pods call the API, with a ConfigMap of the same name for the API's authority.
	ServiceAccount = "upgradecheck-lab"
	// ImageFlag carries the image that a real pod stands for.
	ImageFlag = "--release-image="
	// NodeVariable holds the name of a real pod's node.
	NodeVariable = "NODE_NAME"
)

// Real says how to run pods on a real cluster, where none of the lab's images can be pulled.
type Real struct {
	// Image has upgradecheck as its entry point.
	Image string
	// Host and Port are the API server's, as a node reaches it.
	Host, Port string
}

// Adapt has a pod run our binary on the host's network, which needs no network plugin. With no arguments it idles, or
// if it is not a server, exits. With some it calls the API. On the lab's own nodes, where r is nil, it changes nothing.
func (r *Real) Adapt(spec *corev1.PodSpec, args ...string) {
	if r == nil || spec.Containers[0].Image == r.Image {
		return
	}
	c := &spec.Containers[0]
	switch {
	case len(args) > 0:
		r.connect(spec)
	case spec.RestartPolicy == corev1.RestartPolicyOnFailure:
		args = []string{"lab", "pod", "exit"}
	default:
		args = []string{"lab", "pod", "idle"}
	}
	c.Image, c.ImagePullPolicy, c.Args = r.Image, corev1.PullIfNotPresent, slices.Concat(args, []string{ImageFlag + c.Image})
	spec.HostNetwork = true
	spec.AutomountServiceAccountToken = new(false)
	spec.TerminationGracePeriodSeconds = new(int64(10))
	// Not for all taints: a pod that tolerated a cordon would come back to the node that is being drained.
	for _, role := range []string{"control-plane", "master"} {
		spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: RoleLabel(role), Operator: corev1.TolerationOpExists})
	}
}

// connect names the API server itself, as the real cluster-version operator does, and so needs no service proxy.
func (r *Real) connect(spec *corev1.PodSpec) {
	c := &spec.Containers[0]
	c.Env = []corev1.EnvVar{
		{Name: "KUBERNETES_SERVICE_HOST", Value: r.Host}, {Name: "KUBERNETES_SERVICE_PORT", Value: r.Port},
		{Name: NodeVariable, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}}},
	}
	c.VolumeMounts = []corev1.VolumeMount{{Name: "api", MountPath: "/var/run/secrets/kubernetes.io/serviceaccount", ReadOnly: true}}
	spec.ServiceAccountName = ServiceAccount
	spec.Volumes = []corev1.Volume{{Name: "api", VolumeSource: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
		{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}},
		{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: ServiceAccount}}},
	}}}}}
}

// Labels mark an object as the lab's, on a real cluster.
func (r *Real) Labels() map[string]string {
	if r == nil {
		return nil
	}
	return map[string]string{OwnedLabel: "true"}
}
