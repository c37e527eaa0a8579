//go:build linux

package bench

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

func realMustGather(b *testing.B) string {
	b.Helper()
	data := os.Getenv("UPGRADECHECK_DATA")
	if data == "" {
		b.Skip("UPGRADECHECK_DATA does not name the folder of real dumps")
	}
	return filepath.Join(data, "dumps", "must-gather-4.8-healthy")
}

// shapes are a real cluster's objects. They give made-up ones their size.
type shapes struct {
	pods []corev1.Pod
	node corev1.Node
}

func readShapes(b *testing.B) *shapes {
	b.Helper()
	root := filepath.Join(realMustGather(b), "*")
	s := &shapes{}
	for _, file := range must(filepath.Glob(filepath.Join(root, "namespaces/*/core/pods.yaml"))) {
		var list corev1.PodList
		must(0, yaml.Unmarshal(must(os.ReadFile(file)), &list))
		s.pods = append(s.pods, list.Items...)
	}
	workers := must(filepath.Glob(filepath.Join(root, "cluster-scoped-resources/core/nodes/*worker*.yaml")))
	must(0, yaml.Unmarshal(must(os.ReadFile(workers[0])), &s.node))
	return s
}

// managedFields are in every object that a server sends, and in none that a dump has.
var managedFields = []metav1.ManagedFieldsEntry{{Manager: "kubelet", FieldsV1: metav1.NewFieldsV1("{" + strings.Repeat(`"f:field":{},`, 200) + `".":{}}`)}}

// fill adds all that a server would send, and the recording would not have.
func (s *shapes) fill(object kinds.Object) {
	identity := object.GetObjectKind().GroupVersionKind().Kind + "/" + object.GetNamespace() + "/" + object.GetName()
	object.SetUID(types.UID(uuid.NewSHA1(uuid.Nil, []byte(identity)).String()))
	object.SetResourceVersion("1")
	object.SetManagedFields(managedFields)
	switch o := object.(type) {
	case *corev1.Pod:
		s.fillPod(o)
	case *corev1.Node:
		s.fillNode(o)
	case *appsv1.Deployment:
		o.Spec.Template.Spec = s.podOf(o.Name).Spec
	}
}

// podOf gives each workload one of the real pods.
func (s *shapes) podOf(workload string) *corev1.Pod {
	return s.pods[int(crc32.ChecksumIEEE([]byte(workload)))%len(s.pods)].DeepCopy()
}

func (s *shapes) fillPod(pod *corev1.Pod) {
	shape := s.podOf(strings.TrimSuffix(pod.GenerateName, "-"))
	node := pod.Spec.NodeName
	pod.Spec = shape.Spec
	pod.Spec.NodeName = node
	pod.Labels = labels.Merge(shape.Labels, labels.Set{"app": pod.Labels["app"], "pod-template-hash": "h"})
	pod.Annotations = labels.Merge(shape.Annotations, nil)
	delete(pod.Annotations, corev1.MirrorPodAnnotationKey)
	if pod.OwnerReferences[0].Kind == "DaemonSet" {
		pod.Spec.Affinity = onlyOn(node)
	}
	if pod.Status.Phase == corev1.PodPending {
		return
	}

	serial := crc32.ChecksumIEEE([]byte(pod.Name))
	pod.Status.PodIP = fmt.Sprintf("10.128.%d.%d", byte(serial>>8), byte(serial))
	pod.Annotations[kinds.PodNetworks] = fmt.Sprintf(podNetworks, pod.Status.PodIP, serial)
	restarts := pod.Status.ContainerStatuses[0].RestartCount
	pod.Status.InitContainerStatuses = shape.Status.InitContainerStatuses
	pod.Status.ContainerStatuses = shape.Status.ContainerStatuses
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		status.Ready = pod.Status.Conditions[0].Status == corev1.ConditionTrue
		status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: pod.CreationTimestamp}}
		status.LastTerminationState = corev1.ContainerState{}
		status.RestartCount = restarts
		if restarts > 0 {
			status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 255, Reason: "Error", ContainerID: status.ContainerID}
		}
	}
}

// podNetworks is the annotation of OVN, which the real cluster is too old for.
const podNetworks = `{"default":{"ip_addresses":["%[1]s/23"],"mac_address":"0a:58:%[2]x","gateway_ips":["10.128.0.1"],"routes":[{"dest":"10.128.0.0/14","nextHop":"10.128.0.1"},` +
	`{"dest":"172.30.0.0/16","nextHop":"10.128.0.1"},{"dest":"100.64.0.0/16","nextHop":"10.128.0.1"}],"ip_address":"%[1]s/23","gateway_ip":"10.128.0.1"}}`

// onlyOn is the affinity that a DaemonSet gives each of its pods.
func onlyOn(node string) *corev1.Affinity {
	name := corev1.NodeSelectorRequirement{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}
	required := &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{name}}}}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}}
}

func (s *shapes) fillNode(node *corev1.Node) {
	ready := node.Status.Conditions[0].Status
	node.Labels = labels.Merge(s.node.Labels, node.Labels)
	node.Annotations = labels.Merge(s.node.Annotations, node.Annotations)
	node.Status = *s.node.Status.DeepCopy()
	for i := range node.Status.Conditions {
		if condition := &node.Status.Conditions[i]; condition.Type == corev1.NodeReady {
			condition.Status = ready
		}
	}
}
