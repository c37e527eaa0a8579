package recording

import (
	"bytes"
	"maps"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Redact strips an object, in place, of all that could hold a credential and
// of bulk that no rule reads. Pod specs and annotations keep only what is named
// here, so a field that Kubernetes adds later cannot leak.
func Redact(object Object) {
	object.SetManagedFields(requestTime(object))
	annotations := object.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return !keepsAnnotation(key) })
	for key, value := range annotations {
		annotations[key] = RedactText(value)
	}
	switch o := object.(type) {
	case *corev1.Pod:
		redactPodStatus(&o.Status, o.Spec)
		o.Spec = bareSpec(o.Spec)
	case *corev1.Node:
		o.Status = corev1.NodeStatus{Conditions: o.Status.Conditions, NodeInfo: o.Status.NodeInfo}
		for i := range o.Status.Conditions {
			o.Status.Conditions[i].LastHeartbeatTime = metav1.Time{}
			redactInPlace(&o.Status.Conditions[i].Message)
		}
	case *corev1.Event:
		redactInPlace(&o.Message)
	case *appsv1.Deployment:
		o.Spec.Template = corev1.PodTemplateSpec{Spec: bareSpec(o.Spec.Template.Spec)}
		for i := range o.Status.Conditions {
			redactInPlace(&o.Status.Conditions[i].Message)
		}
	case *appsv1.DaemonSet:
		o.Spec.Template = corev1.PodTemplateSpec{Spec: bareSpec(o.Spec.Template.Spec)}
	case *appsv1.StatefulSet:
		o.Spec.Template, o.Spec.VolumeClaimTemplates = corev1.PodTemplateSpec{Spec: bareSpec(o.Spec.Template.Spec)}, nil
	case *admissionv1.ValidatingWebhookConfiguration:
		for i := range o.Webhooks {
			o.Webhooks[i].ClientConfig = admissionv1.WebhookClientConfig{Service: o.Webhooks[i].ClientConfig.Service}
		}
	case *admissionv1.MutatingWebhookConfiguration:
		for i := range o.Webhooks {
			o.Webhooks[i].ClientConfig = admissionv1.WebhookClientConfig{Service: o.Webhooks[i].ClientConfig.Service}
		}
	case *configv1.ClusterVersion:
		o.Spec.Upstream, o.Spec.SignatureStores, o.Status.ConditionalUpdates = "", nil, nil
		redactConditions(o.Status.Conditions)
		for i := range o.Status.History {
			redactInPlace(&o.Status.History[i].AcceptedRisks)
		}
	case *configv1.ClusterOperator:
		o.Status.Extension.Raw = nil
		redactConditions(o.Status.Conditions)
	case *configv1.Infrastructure:
		o.Spec = configv1.InfrastructureSpec{}
		o.Status = configv1.InfrastructureStatus{ControlPlaneTopology: o.Status.ControlPlaneTopology, InfrastructureTopology: o.Status.InfrastructureTopology}
	case *mcfgv1.MachineConfigPool:
		o.Spec.Configuration.Source, o.Status.Configuration.Source = nil, nil
		for i := range o.Status.Conditions {
			redactInPlace(&o.Status.Conditions[i].Message)
		}
	}
}

// requestTime keeps the one thing in managedFields that a rule reads: when an upgrade was last asked for.
func requestTime(object Object) (kept []metav1.ManagedFieldsEntry) {
	if _, isVersion := object.(*configv1.ClusterVersion); !isVersion {
		return nil
	}
	for _, entry := range object.GetManagedFields() {
		if entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:desiredUpdate"`)) {
			kept = append(kept, metav1.ManagedFieldsEntry{Time: entry.Time})
		}
	}
	return kept
}

func keepsAnnotation(key string) bool {
	return key == corev1.MirrorPodAnnotationKey || key == ConfigMapLock || key == "k8s.ovn.org/pod-networks" ||
		strings.HasPrefix(key, "machineconfiguration.openshift.io/")
}

func bareSpec(spec corev1.PodSpec) corev1.PodSpec {
	bare := func(containers []corev1.Container) (kept []corev1.Container) {
		for _, c := range containers {
			kept = append(kept, corev1.Container{Name: c.Name, Image: c.Image})
		}
		return kept
	}
	return corev1.PodSpec{
		Containers: bare(spec.Containers), InitContainers: bare(spec.InitContainers),
		NodeName: spec.NodeName, NodeSelector: spec.NodeSelector, HostNetwork: spec.HostNetwork,
		RestartPolicy: spec.RestartPolicy, TerminationGracePeriodSeconds: spec.TerminationGracePeriodSeconds,
	}
}

func readConditions(all []corev1.PodCondition) (kept []corev1.PodCondition) {
	for _, c := range all {
		if c.Type == corev1.PodReady || (c.Type == corev1.PodScheduled && c.Status != corev1.ConditionTrue) {
			kept = append(kept, corev1.PodCondition{Type: c.Type, Status: c.Status, LastTransitionTime: c.LastTransitionTime, Reason: c.Reason, Message: RedactText(c.Message)})
		}
	}
	return kept
}

func redactPodStatus(status *corev1.PodStatus, spec corev1.PodSpec) {
	*status = corev1.PodStatus{
		Phase: status.Phase, Reason: status.Reason, Message: RedactText(status.Message), PodIP: status.PodIP,
		InitContainerStatuses: status.InitContainerStatuses, ContainerStatuses: status.ContainerStatuses, Conditions: readConditions(status.Conditions),
	}
	for _, containers := range [][]corev1.ContainerStatus{status.InitContainerStatuses, status.ContainerStatuses} {
		for i, c := range containers {
			containers[i] = corev1.ContainerStatus{
				Name: c.Name, Ready: c.Ready, RestartCount: c.RestartCount, State: c.State, LastTerminationState: c.LastTerminationState,
			}
			for _, state := range []corev1.ContainerState{c.State, c.LastTerminationState} {
				if state.Waiting != nil {
					redactInPlace(&state.Waiting.Message)
				}
				if state.Terminated != nil && state.Terminated.Message != "" {
					state.Terminated.Message = SecretsOf(spec).Redact(state.Terminated.Message)
				}
			}
		}
	}
}

func redactConditions(conditions []configv1.ClusterOperatorStatusCondition) {
	for i := range conditions {
		redactInPlace(&conditions[i].Message)
	}
}

func redactInPlace(text *string) { *text = RedactText(*text) }
