package kube

import (
	"context"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// RoleLabel is the label of nodes in a role, "master" or "worker".
func RoleLabel(role string) string { return "node-role.kubernetes.io/" + role }

// Selector matches the pods of a workload.
func Selector(workload string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{AppLabel: workload}}
}

// PodTemplate has one container, named like its workload. An empty role means any node.
func PodTemplate(workload, image, role string) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: Selector(workload).MatchLabels},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: workload, Image: image}}},
	}
	if role != "" {
		template.Spec.NodeSelector = map[string]string{RoleLabel(role): ""}
	}
	return template
}

// Deployment recreates a single replica, and rolls several, which it keeps on different nodes.
func Deployment(namespace, name string, replicas int32, template corev1.PodTemplateSpec) *appsv1.Deployment {
	strategy := appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	if replicas > 1 {
		strategy = appsv1.DeploymentStrategy{RollingUpdate: &appsv1.RollingUpdateDeployment{
			MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1)),
		}}
		if template.Spec.Affinity == nil {
			template.Spec.Affinity = &corev1.Affinity{}
		}
		template.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{LabelSelector: Selector(name), TopologyKey: corev1.LabelHostname}},
		}
	}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       appsv1.DeploymentSpec{Replicas: &replicas, Selector: Selector(name), Template: template, Strategy: strategy},
	}
}

// Budget keeps minAvailable pods of a workload.
func Budget(namespace, name, workload string, minAvailable int32) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: Selector(workload), MinAvailable: new(intstr.FromInt32(minAvailable))},
	}
}

// EnsureNamespace creates a namespace unless it exists.
func (c *Clients) EnsureNamespace(ctx context.Context, name string) error {
	meta := metav1.ObjectMeta{Name: name, Labels: c.Real.Labels()}
	if c.Real != nil {
		meta.Labels["pod-security.kubernetes.io/enforce"] = "privileged" // for the host's network
	}
	_, err := c.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: meta}, metav1.CreateOptions{})
	return IgnoreExists(err)
}

// ApplyDeployment creates a Deployment, or updates it if its image differs.
func (c *Clients) ApplyDeployment(ctx context.Context, want *appsv1.Deployment) error {
	c.Real.Adapt(&want.Spec.Template.Spec)
	client := c.AppsV1().Deployments(want.Namespace)
	have, err := client.Get(ctx, want.Name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		err = c.EnsureNamespace(ctx, want.Namespace)
		if err == nil {
			_, err = client.Create(ctx, want, metav1.CreateOptions{})
		}
	case err == nil && Image(have.Spec.Template.Spec) != Image(want.Spec.Template.Spec):
		have.Annotations = want.Annotations
		have.Spec = want.Spec
		have.ResourceVersion = ""
		_, err = client.Update(ctx, have, metav1.UpdateOptions{})
	}
	return err
}

// Image is the image of a pod's only container, or the one that it stands for.
func Image(spec corev1.PodSpec) string {
	for _, arg := range spec.Containers[0].Args {
		if image, ok := strings.CutPrefix(arg, ImageFlag); ok {
			return image
		}
	}
	return spec.Containers[0].Image
}

// Event records an event about an object, best effort as on a real cluster.
func (c *Clients) Event(ctx context.Context, about corev1.ObjectReference, eventType, reason, message string, at time.Time) {
	namespace := about.Namespace
	if namespace == "" {
		namespace = metav1.NamespaceDefault
	}
	_, _ = c.CoreV1().Events(namespace).Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{GenerateName: about.Name + ".", Labels: c.Real.Labels()},
		InvolvedObject: about, Type: eventType, Reason: reason, Message: message, Count: 1,
		FirstTimestamp: metav1.NewTime(at), LastTimestamp: metav1.NewTime(at),
	}, metav1.CreateOptions{})
}

// IgnoreExists makes a create idempotent.
func IgnoreExists(err error) error {
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// Conditions are those of a ClusterVersion or ClusterOperator.
type Conditions = []configv1.ClusterOperatorStatusCondition

// SetCondition moves lastTransitionTime only when the status changes.
func SetCondition(conditions *Conditions, kind configv1.ClusterStatusConditionType, status bool, reason, message string) {
	want := configv1.ClusterOperatorStatusCondition{
		Type: kind, Status: configv1.ConditionFalse, Reason: reason, Message: message, LastTransitionTime: metav1.Now().Rfc3339Copy(),
	}
	if status {
		want.Status = configv1.ConditionTrue
	}
	have := FindCondition(*conditions, kind)
	if have == nil {
		*conditions = append(*conditions, want)
		return
	}
	if have.Status == want.Status {
		want.LastTransitionTime = have.LastTransitionTime
	}
	*have = want
}

// FindCondition returns nil for an absent condition.
func FindCondition(conditions Conditions, kind configv1.ClusterStatusConditionType) *configv1.ClusterOperatorStatusCondition {
	for i := range conditions {
		if conditions[i].Type == kind {
			return &conditions[i]
		}
	}
	return nil
}

// IsTrue says whether a condition is present and True.
func IsTrue(conditions Conditions, kind configv1.ClusterStatusConditionType) bool {
	condition := FindCondition(conditions, kind)
	return condition != nil && condition.Status == configv1.ConditionTrue
}
