package canary

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	utilrand "k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/e2e-framework/klient/decoder"
	"sigs.k8s.io/e2e-framework/klient/k8s"

	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

//go:embed canaries.yaml
var manifests string

func (c *Canaries) objects(ctx context.Context) ([]k8s.Object, error) {
	return decoder.DecodeAll(ctx, strings.NewReader(manifests),
		decoder.MutateNamespace(c.workspace.Namespace()), decoder.MutateLabels(c.workspace.Labels()), decoder.MutateOption(func(object k8s.Object) error {
			switch o := object.(type) {
			case *corev1.ConfigMap:
				o.Data = map[string]string{"data": utilrand.String(32)}
			case *corev1.Secret:
				o.Data = map[string][]byte{"data": []byte(utilrand.String(32))}
			case *appsv1.Deployment:
				c.fill(&o.Spec.Template.Spec)
			case *appsv1.DaemonSet:
				c.fill(&o.Spec.Template.Spec)
			case *appsv1.StatefulSet:
				c.fill(&o.Spec.Template.Spec)
			}
			return nil
		}))
}

// fill makes a pod that needs only sh and sleep, and that runs only if the kubelet can give it the ConfigMap and the Secret.
func (c *Canaries) fill(spec *corev1.PodSpec) {
	container := corev1.Container{
		Name: recording.CanaryName, Image: c.workspace.Image(), ImagePullPolicy: corev1.PullIfNotPresent,
		Command:         []string{"sh", "-c", "trap 'exit 0' TERM; test -s /config/data && test -s /secret/data && while :; do sleep 3600 & wait; done"},
		Resources:       corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1m"), corev1.ResourceMemory: resource.MustParse("8Mi")}},
		VolumeMounts:    []corev1.VolumeMount{{Name: "config", MountPath: "/config"}, {Name: "secret", MountPath: "/secret"}},
		SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}},
	}
	spec.Containers = []corev1.Container{container}
	spec.NodeSelector = map[string]string{corev1.LabelOSStable: "linux"}
	spec.AutomountServiceAccountToken = new(false)
	spec.EnableServiceLinks = new(false)
	spec.TerminationGracePeriodSeconds = new(int64(5))
	spec.Volumes = []corev1.Volume{
		{Name: "config", VolumeSource: corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: recording.CanaryName}}}},
		{Name: "secret", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: recording.CanaryName}}},
	}
	spec.SecurityContext = workspace.RestrictedContext(c.cluster)
}

// describe gives a digest of data, never the data.
func describe(object k8s.Object) (canary recording.Canary) {
	canary.UID = string(object.GetUID())
	canary.Content = fmt.Sprint("generation ", object.GetGeneration())
	switch o := object.(type) {
	case *corev1.ConfigMap:
		canary.Content = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, o.Data, o.BinaryData)))
		canary.Ready = true
	case *corev1.Secret:
		canary.Content = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, o.Data)))
		canary.Ready = true
	default:
		w := timeline.NewWorkload(o)
		canary.Ready = w.RolledOut() && w.Wanted > 0
	}
	return canary
}
