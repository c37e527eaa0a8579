package pollers

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/disruption/internal/workspace"
)

const (
	name = "poller"
	port = "8080"
	// peersAnnotation reaches the pod as a file. So a poller needs neither the API nor DNS to know its peers.
	peersAnnotation = "upgradecheck/peers"
)

// timer is a Job with no pods, which owns the DaemonSet. The runner keeps moving its deadline.
// If the runner dies, the Job runs out and is deleted, and the pollers go with it.
func (p *Pollers) timer() *batchv1.Job {
	template := p.template()
	template.Spec.RestartPolicy = corev1.RestartPolicyNever
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: p.workspace.Labels()},
		Spec: batchv1.JobSpec{
			Parallelism: new(int32(0)), Completions: new(int32(1)), Template: template,
			ActiveDeadlineSeconds: new(int64(outlive.Seconds())), TTLSecondsAfterFinished: new(int32(0)),
		},
	}
}

func (p *Pollers) daemonSet(owner *batchv1.Job) *appsv1.DaemonSet {
	return &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{
			Name: name, Labels: p.workspace.Labels(),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "batch/v1", Kind: "Job", Name: owner.Name, UID: owner.UID}},
		},
		Spec: appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: p.workspace.Labels()}, Template: p.template()},
	}
}

func (p *Pollers) template() corev1.PodTemplateSpec {
	container := corev1.Container{
		Name: name, Image: p.workspace.Image(), ImagePullPolicy: corev1.PullIfNotPresent,
		Args: []string{"poller", "--interval=" + p.interval.String(), "--peers=/pod/peers", "--listen=:" + port},
		// Go would otherwise start a thread for each of a large node's cores.
		Env:             []corev1.EnvVar{{Name: "GOMAXPROCS", Value: "2"}},
		Resources:       corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")}},
		VolumeMounts:    []corev1.VolumeMount{{Name: "pod", MountPath: "/pod"}},
		SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}},
	}
	peers := corev1.DownwardAPIVolumeFile{Path: "peers", FieldRef: &corev1.ObjectFieldSelector{FieldPath: fmt.Sprintf("metadata.annotations['%s']", peersAnnotation)}}
	spec := corev1.PodSpec{
		Containers:                    []corev1.Container{container},
		Volumes:                       []corev1.Volume{{Name: "pod", VolumeSource: corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: []corev1.DownwardAPIVolumeFile{peers}}}}},
		NodeSelector:                  map[string]string{corev1.LabelOSStable: "linux"},
		Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		AutomountServiceAccountToken:  new(false),
		EnableServiceLinks:            new(false),
		TerminationGracePeriodSeconds: new(int64(2)),
		SecurityContext:               workspace.RestrictedContext(p.cluster),
	}
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: p.workspace.Labels()}, Spec: spec}
}
