package kinds

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const secret = "hunter2hunter2hunter2"

func TestRedactLeavesNoCredential(t *testing.T) {
	meta := func() metav1.ObjectMeta {
		return metav1.ObjectMeta{Name: "kept", Annotations: map[string]string{corev1.LastAppliedConfigAnnotation: secret}}
	}
	template := func() corev1.PodTemplateSpec {
		container := corev1.Container{
			Env: []corev1.EnvVar{{Name: "DB_PASSWORD", Value: secret}}, Args: []string{secret}, Command: []string{secret},
			ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{HTTPHeaders: []corev1.HTTPHeader{{Value: secret}}}}},
		}
		return corev1.PodTemplateSpec{ObjectMeta: meta(), Spec: corev1.PodSpec{
			Containers: []corev1.Container{container}, InitContainers: []corev1.Container{container},
			EphemeralContainers: []corev1.EphemeralContainer{{EphemeralContainerCommon: corev1.EphemeralContainerCommon(container)}},
		}}
	}
	url := "https://user:" + secret + "@example.com/"
	for _, object := range []Object{
		&corev1.Pod{ObjectMeta: meta(), Spec: template().Spec, Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: "cannot log in with " + secret}},
		}}}},
		&appsv1.Deployment{ObjectMeta: meta(), Spec: appsv1.DeploymentSpec{Template: template()}},
		&appsv1.DaemonSet{ObjectMeta: meta(), Spec: appsv1.DaemonSetSpec{Template: template()}},
		&appsv1.StatefulSet{ObjectMeta: meta(), Spec: appsv1.StatefulSetSpec{Template: template()}},
		&corev1.Event{ObjectMeta: meta(), Message: "Get " + url},
		&admissionv1.ValidatingWebhookConfiguration{ObjectMeta: meta(), Webhooks: []admissionv1.ValidatingWebhook{{ClientConfig: admissionv1.WebhookClientConfig{URL: &url}}}},
		&admissionv1.MutatingWebhookConfiguration{ObjectMeta: meta(), Webhooks: []admissionv1.MutatingWebhook{{ClientConfig: admissionv1.WebhookClientConfig{URL: &url}}}},
		&configv1.ClusterVersion{ObjectMeta: meta(), Spec: configv1.ClusterVersionSpec{Upstream: configv1.URL(url)}},
		&configv1.ClusterOperator{ObjectMeta: meta(), Status: configv1.ClusterOperatorStatus{Conditions: []configv1.ClusterOperatorStatusCondition{{Message: "proxy " + url}}}},
	} {
		object = Named(reflect.TypeOf(object).Elem().Name()).Redact(object)
		if encoded, err := json.Marshal(object); err != nil || bytes.Contains(encoded, []byte(secret)) || object.GetName() != "kept" {
			t.Errorf("%T: %s, %v", object, encoded, err)
		}
	}
}

func TestEachRowIsComplete(t *testing.T) {
	for _, kind := range All() {
		if name := reflect.TypeOf(kind.New()).Elem().Name(); !strings.HasSuffix(name, kind.Kind) {
			t.Errorf("the allow-list of %s is for a %s", kind.Kind, name)
		}
		if kind.Resource == "" || len(kind.Signatures) == 0 {
			t.Errorf("%s needs a resource and a signature", kind.Kind)
		}
	}
}
