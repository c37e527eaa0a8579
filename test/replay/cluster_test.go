package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// cluster is a plain one before an upgrade, with a control-plane node cp and the workers w1, w2 and w3. Each has 4 CPUs.
type cluster struct {
	nodes   []*corev1.Node
	server  *app
	objects []kinds.Object
}

var longAgo = metav1.NewTime(epoch.Add(-30 * 24 * time.Hour))

func newCluster() *cluster {
	c := &cluster{}
	for _, name := range []string{"cp", "w1", "w2", "w3"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}}
		node.Status.Allocatable = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4")}
		node.Status.NodeInfo.KubeletVersion = "v1.33.4"
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.NewTime(epoch)}}
		c.nodes = append(c.nodes, node)
		c.add(kinds.Node, node)
	}
	const role = "node-role.kubernetes.io/control-plane"
	c.nodes[0].Labels[role] = ""
	c.nodes[0].Spec.Taints = []corev1.Taint{{Key: role, Effect: corev1.TaintEffectNoSchedule}}
	c.app("kube-system/coredns", "w1", "w2").budget(1)
	c.app("default/web", "w2", "w3").budget(1)
	c.server = c.app("kube-system/kube-apiserver", "cp").ownedBy("v1", "Node").with("containers: [{name: main, image: 'kube-apiserver:v1.33.4'}]")
	c.server.pods[0].Name = "kube-apiserver-cp"
	return c
}

func (c *cluster) add(kind *kinds.Kind, object kinds.Object) {
	object.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind)
	c.objects = append(c.objects, object)
}

// parse adds an object that is shorter in YAML.
func (c *cluster) parse(kind *kinds.Kind, text string) {
	object := kind.New()
	must(0, yaml.Unmarshal([]byte(text), object))
	c.add(kind, object)
}

func (c *cluster) dump() io.Reader {
	list := struct {
		metav1.TypeMeta
		Items []kinds.Object `json:"items"`
	}{metav1.TypeMeta{APIVersion: "v1", Kind: "List"}, c.objects}
	return bytes.NewReader(must(json.Marshal(list)))
}

// app is the ready pods of a ReplicaSet. Its methods change them, and return it.
type app struct {
	c               *cluster
	namespace, name string
	pods            []*corev1.Pod
	pdb             *policyv1.PodDisruptionBudget
}

func (c *cluster) app(name string, nodes ...string) *app {
	a := &app{c: c}
	a.namespace, a.name, _ = strings.Cut(name, "/")
	for i, node := range nodes {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: fmt.Sprint(a.name, "-", i), Labels: a.labels(), CreationTimestamp: longAgo}}
		pod.Spec = corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: "main"}}}
		pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
		a.pods = append(a.pods, pod)
		c.add(kinds.Pod, pod)
	}
	return a.ownedBy("apps/v1", "ReplicaSet")
}

func (a *app) labels() map[string]string { return map[string]string{"app": a.name} }

func (a *app) each(change func(*corev1.Pod)) *app {
	for _, pod := range a.pods {
		change(pod)
	}
	return a
}

func (a *app) owner(apiVersion, kind string) []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: a.name, Controller: new(true)}}
}

func (a *app) ownedBy(apiVersion, kind string) *app {
	return a.each(func(pod *corev1.Pod) { pod.OwnerReferences = a.owner(apiVersion, kind) })
}

// with lays some YAML over each pod's spec.
func (a *app) with(spec string) *app {
	return a.each(func(pod *corev1.Pod) { must(0, yaml.Unmarshal([]byte(spec), &pod.Spec)) })
}

func (a *app) needs(cpus string) *app {
	return a.with("containers: [{name: main, resources: {requests: {cpu: '" + cpus + "'}}}]")
}

// unready makes its first pod so.
func (a *app) unready(since time.Duration) *app {
	a.pods[0].Status.Conditions[0] = corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(epoch.Add(-since))}
	return a
}

// budget gives it a PDB, with the status that the controller would.
func (a *app) budget(minAvailable int32) *app {
	var healthy int32
	for _, pod := range a.pods {
		if timeline.PodReady(pod) {
			healthy++
		}
	}
	a.pdb = &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: a.name}}
	a.pdb.Spec = policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromInt32(minAvailable)), Selector: &metav1.LabelSelector{MatchLabels: a.labels()}}
	a.pdb.Status = policyv1.PodDisruptionBudgetStatus{
		ExpectedPods: int32(len(a.pods)), CurrentHealthy: healthy, DesiredHealthy: minAvailable, DisruptionsAllowed: max(0, healthy-minAvailable),
	}
	a.c.add(kinds.PodDisruptionBudget, a.pdb)
	return a
}

// managedBy has an operator own its pods and its PDB.
func (a *app) managedBy(apiVersion, kind string) *app {
	a.pdb.OwnerReferences = a.owner(apiVersion, kind)
	return a.ownedBy(apiVersion, kind)
}

// serves makes it the server of a webhook of its name. The rest of that is YAML, as in `rules: [...]`.
func (a *app) serves(webhook string) {
	a.c.parse(kinds.Service, fmt.Sprintf("{metadata: {namespace: %s, name: %s}, spec: {selector: {app: %[2]s}}}", a.namespace, a.name))
	a.c.webhook(a.namespace, a.name, webhook)
}

func (c *cluster) webhook(namespace, name, rest string) {
	c.parse(kinds.ValidatingWebhookConfiguration, fmt.Sprintf("{metadata: {name: %s}, webhooks: [{name: %[1]s.example.com, clientConfig: {service: {namespace: %s, name: %[1]s}}, %[3]s}]}", name, namespace, rest))
}

// pinnedByVolumes gives each pod a local volume on its node.
func (a *app) pinnedByVolumes() *app {
	return a.each(func(pod *corev1.Pod) {
		pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: pod.Name}}}}
		a.c.parse(kinds.PersistentVolumeClaim, fmt.Sprintf("{metadata: {namespace: %s, name: %s}, spec: {volumeName: %[2]s}}", a.namespace, pod.Name))
		a.c.parse(kinds.PersistentVolume, fmt.Sprintf(`{metadata: {name: %s}, spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}}}`, pod.Name, pod.Spec.NodeName))
	})
}
