// Package payload describes the lab's releases and what is in them.
package payload

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
)

const repository = "registry.invalid/lab/"

// Release is one version of the platform.
type Release struct{ Version, Kubernetes string }

// The lab starts on Initial and can go to either of the others.
var (
	Initial  = Release{Version: "4.20.0", Kubernetes: "1.33.4"}
	Patch    = Release{Version: "4.20.1", Kubernetes: "1.34.3"}
	Minor    = Release{Version: "4.21.0", Kubernetes: "1.34.3"}
	Releases = []Release{Initial, Patch, Minor}
)

// Image is the release's pull spec, by digest.
func (r Release) Image() string {
	return fmt.Sprintf("%srelease@sha256:%x", repository, sha256.Sum256([]byte(r.Version)))
}

// Find looks a release up by its image or its version.
func Find(imageOrVersion string) (Release, bool) {
	i := slices.IndexFunc(Releases, func(r Release) bool { return r.Image() == imageOrVersion || r.Version == imageOrVersion })
	if i < 0 {
		return Release{}, false
	}
	return Releases[i], true
}

// ComponentImage is the image of an operator, operand or application.
func ComponentImage(name, version string) string { return repository + name + ":" + version }

// VersionOf reads the version from a component's image.
func VersionOf(image string) string { return image[strings.LastIndex(image, ":")+1:] }

// Where the cluster-version operator runs.
const (
	CVONamespace = "openshift-cluster-version"
	CVOName      = "cluster-version-operator"
	// RetrievalApp labels the pods that download a release.
	RetrievalApp = "retrieve-openshift-release"
)

// Operator is one cluster operator of the payload.
type Operator struct {
	Name       string
	RunLevel   int
	Namespace  string
	Deployment string
	// Role is the kind of node that its own pod runs on; empty means any.
	Role string
	// Operand is absent where the operator rolls real processes, or nothing.
	Operand *Operand
	// NeverProgressing operators change their version without a word.
	NeverProgressing bool
	// StaticPods operators are Degraded while a control-plane node is down.
	StaticPods bool
}

// Operand is the workload that an operator rolls.
type Operand struct {
	Namespace, Name string
	// Role is the kind of node that it runs on; empty means all.
	Role string
	// Replicas of zero makes it a DaemonSet.
	Replicas int32
	Budget   bool
}

// Manifest is the operator's own Deployment in a release.
func (o Operator) Manifest(r Release) *appsv1.Deployment {
	return kube.Deployment(o.Namespace, o.Deployment, 1, kube.PodTemplate(o.Deployment, ComponentImage(o.Deployment, r.Version), o.Role))
}

// Named returns the operator of that name, which must exist.
func Named(name string) Operator {
	return operators[slices.IndexFunc(operators, func(o Operator) bool { return o.Name == name })]
}

// operators is in run-level order. Names, levels and namespaces are OpenShift's.
var operators = []Operator{
	{Name: "config-operator", RunLevel: 10, Namespace: "openshift-config-operator", Deployment: "openshift-config-operator", NeverProgressing: true},
	{Name: "etcd", RunLevel: 20, Namespace: "openshift-etcd-operator", Deployment: "etcd-operator", StaticPods: true,
		Operand: &Operand{Namespace: "openshift-etcd", Name: "etcd", Role: "master"}},
	{Name: "kube-apiserver", RunLevel: 20, Namespace: "openshift-kube-apiserver-operator", Deployment: "kube-apiserver-operator", StaticPods: true},
	{Name: "kube-controller-manager", RunLevel: 25, Namespace: "openshift-kube-controller-manager-operator", Deployment: "kube-controller-manager-operator", StaticPods: true},
	{Name: "kube-scheduler", RunLevel: 25, Namespace: "openshift-kube-scheduler-operator", Deployment: "openshift-kube-scheduler-operator", StaticPods: true},
	{Name: "machine-api", RunLevel: 30, Namespace: "openshift-machine-api", Deployment: "machine-api-operator",
		Operand: &Operand{Namespace: "openshift-machine-api", Name: "machine-api-controllers", Role: "master", Replicas: 2}},
	{Name: "image-registry", RunLevel: 50, Namespace: "openshift-image-registry", Deployment: "cluster-image-registry-operator",
		Operand: &Operand{Namespace: "openshift-image-registry", Name: "image-registry", Role: "worker", Replicas: 2}},
	{Name: "ingress", RunLevel: 50, Namespace: "openshift-ingress-operator", Deployment: "ingress-operator",
		Operand: &Operand{Namespace: "openshift-ingress", Name: "router-default", Role: "worker", Replicas: 2, Budget: true}},
	{Name: "monitoring", RunLevel: 50, Namespace: "openshift-monitoring", Deployment: "cluster-monitoring-operator",
		Operand: &Operand{Namespace: "openshift-monitoring", Name: "thanos-querier", Role: "worker", Replicas: 2}},
	{Name: "openshift-controller-manager", RunLevel: 50, Namespace: "openshift-controller-manager-operator", Deployment: "openshift-controller-manager-operator",
		Operand: &Operand{Namespace: "openshift-controller-manager", Name: "controller-manager", Role: "master"}},
	{Name: "dns", RunLevel: 70, Namespace: "openshift-dns-operator", Deployment: "dns-operator",
		Operand: &Operand{Namespace: "openshift-dns", Name: "dns-default"}},
	{Name: "network", RunLevel: 70, Namespace: "openshift-network-operator", Deployment: "network-operator",
		Operand: &Operand{Namespace: "openshift-ovn-kubernetes", Name: "ovnkube-node"}},
	{Name: "machine-config", RunLevel: 80, Namespace: "openshift-machine-config-operator", Deployment: "machine-config-operator",
		Operand: &Operand{Namespace: "openshift-machine-config-operator", Name: "machine-config-controller", Role: "master", Replicas: 1}},
}
