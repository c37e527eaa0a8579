//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// realLayout is a layout on the lab, where the real scheduler, controllers and eviction API act on it.
type realLayout struct {
	layout
	t      *testing.T
	ctx    context.Context
	client kubernetes.Interface
	// wanted is how many pods its workloads have in all.
	wanted int
}

var (
	toCreate = metav1.CreateOptions{}
	toList   = metav1.ListOptions{}
)

func (l *standingLab) build(seed uint64) *realLayout {
	r := &realLayout{layout: newLayout(seed), t: l.t, ctx: l.t.Context(), client: l.Kubernetes}
	must(r.client.CoreV1().Namespaces().Create(r.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.name}}, toCreate))
	for _, node := range r.nodes {
		must(r.client.CoreV1().Nodes().Create(r.ctx, node, toCreate))
	}
	eventually(r.t, "the nodes to be ready", func() bool {
		return !slices.ContainsFunc(r.realNodes(), func(node corev1.Node) bool {
			return slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeNotReady })
		})
	})
	for _, w := range r.workloads {
		r.deploy(w)
	}
	r.settle()
	for _, w := range r.workloads {
		r.protect(w)
	}
	r.settle()
	return r
}

func (r *realLayout) realNodes() []corev1.Node {
	return must(r.client.CoreV1().Nodes().List(r.ctx, metav1.ListOptions{LabelSelector: layoutLabel + "=" + r.name})).Items
}

func (r *realLayout) pods() []corev1.Pod {
	return must(r.client.CoreV1().Pods(r.name).List(r.ctx, toList)).Items
}

func (r *realLayout) deploy(w layoutWorkload) {
	own := metav1.ObjectMeta{Name: w.name, Labels: map[string]string{"app": w.name}}
	selector := &metav1.LabelSelector{MatchLabels: own.Labels}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: own.Labels}, Spec: w.spec}
	r.wanted += int(w.replicas)
	if w.volumes == nil {
		deployment := &appsv1.Deployment{ObjectMeta: own, Spec: appsv1.DeploymentSpec{Replicas: &w.replicas, Selector: selector, Template: template}}
		must(r.client.AppsV1().Deployments(r.name).Create(r.ctx, deployment, toCreate))
		return
	}
	claim := corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "data"}}
	claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	for i, node := range w.volumes {
		r.bindVolume(claim, fmt.Sprint("data-", w.name, "-", i), node)
	}
	must(r.client.AppsV1().StatefulSets(r.name).Create(r.ctx, &appsv1.StatefulSet{ObjectMeta: own, Spec: appsv1.StatefulSetSpec{
		Replicas: &w.replicas, Selector: selector, Template: template, PodManagementPolicy: appsv1.ParallelPodManagement,
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{claim},
	}}, toCreate))
}

// bindVolume does the work of the volume controller, which the lab does not run.
func (r *realLayout) bindVolume(claim corev1.PersistentVolumeClaim, name, node string) {
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: r.name + "-" + name}}
	volume.Spec.AccessModes = claim.Spec.AccessModes
	volume.Spec.Capacity = claim.Spec.Resources.Requests
	volume.Spec.Local = &corev1.LocalVolumeSource{Path: "/data"}
	onNode := corev1.NodeSelectorRequirement{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}
	volume.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: selecting(onNode)}
	must(r.client.CoreV1().PersistentVolumes().Create(r.ctx, volume, toCreate))
	claim.Name = name
	claim.Annotations = map[string]string{"pv.kubernetes.io/bind-completed": "yes"}
	claim.Spec.VolumeName = volume.Name
	must(r.client.CoreV1().PersistentVolumeClaims(r.name).Create(r.ctx, &claim, toCreate))
}

// protect scales a workload down to the pods that came up, so that the layout starts healthy, and gives it its PDB.
func (r *realLayout) protect(w layoutWorkload) {
	var running int32
	for _, pod := range r.pods() {
		if pod.Labels["app"] == w.name && pod.Spec.NodeName != "" {
			running++
		}
	}
	// A StatefulSet would remove its last pods, and not the Pending ones.
	if w.volumes != nil && running < w.replicas {
		running = 0
	}
	r.scale(w, running)
	r.wanted -= int(w.replicas - running)
	if w.budget != nil && running > 0 {
		budget := &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Name: w.name}, Spec: w.budget(running)}
		budget.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": w.name}}
		must(r.client.PolicyV1().PodDisruptionBudgets(r.name).Create(r.ctx, budget, toCreate))
	}
}

func (r *realLayout) scale(w layoutWorkload, replicas int32) {
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)
	if w.volumes == nil {
		must(r.client.AppsV1().Deployments(r.name).Patch(r.ctx, w.name, types.MergePatchType, patch, metav1.PatchOptions{}))
		return
	}
	must(r.client.AppsV1().StatefulSets(r.name).Patch(r.ctx, w.name, types.MergePatchType, patch, metav1.PatchOptions{}))
}

// settle waits until nothing more will happen by itself. The scheduler's verdict on a Pending pod
// may be out of date, so such pods are deleted, and their successors are waited for.
func (r *realLayout) settle() {
	for before := -1; ; {
		pending := slices.DeleteFunc(r.awaitVerdicts(), func(pod corev1.Pod) bool { return pod.Spec.NodeName != "" })
		if len(pending) == 0 || len(pending) == before {
			return
		}
		before = len(pending)
		for _, pod := range pending {
			unchanged := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{ResourceVersion: &pod.ResourceVersion}}
			if r.client.CoreV1().Pods(r.name).Delete(r.ctx, pod.Name, unchanged) != nil {
				before = -1 // the scheduler has just looked at it again
			}
		}
	}
}

// awaitVerdicts returns the pods once each is ready or unschedulable, and the PDBs have counted them.
func (r *realLayout) awaitVerdicts() (pods []corev1.Pod) {
	eventually(r.t, r.name+" to settle", func() bool {
		pods = r.pods()
		ready := map[string]int32{}
		all := map[string]int32{}
		for _, pod := range pods {
			unschedulable := timeline.PodCondition(&pod, corev1.PodScheduled).Reason == corev1.PodReasonUnschedulable
			if pod.DeletionTimestamp != nil || (!timeline.PodReady(&pod) && !unschedulable) {
				return false
			}
			all[pod.Labels["app"]]++
			if !unschedulable {
				ready[pod.Labels["app"]]++
			}
		}
		return len(pods) == r.wanted && !slices.ContainsFunc(r.budgets(), func(budget policyv1.PodDisruptionBudget) bool {
			status := budget.Status
			return status.CurrentHealthy != ready[budget.Name] || status.ExpectedPods != all[budget.Name] || len(status.DisruptedPods) > 0
		})
	})
	return pods
}

func (r *realLayout) budgets() []policyv1.PodDisruptionBudget {
	return must(r.client.PolicyV1().PodDisruptionBudgets(r.name).List(r.ctx, toList)).Items
}

// drain says whether a node's drain ends. Either way it uncordons the node.
func (r *realLayout) drain(node string) bool {
	r.cordon(node, true)
	defer func() {
		r.cordon(node, false)
		r.settle()
	}()
	for {
		evicted := 0
		left := slices.DeleteFunc(r.pods(), func(pod corev1.Pod) bool { return pod.Spec.NodeName != node })
		for _, pod := range left {
			err := r.client.PolicyV1().RESTClient().Post().AbsPath("/api/v1/namespaces", r.name, "pods", pod.Name, "eviction").
				Body(&policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}}).MaxRetries(0).Do(r.ctx).Error()
			if err == nil {
				evicted++
			} else if !apierrors.IsTooManyRequests(err) {
				r.t.Fatal(err)
			}
		}
		if evicted == 0 {
			return len(left) == 0
		}
		r.settle()
	}
}

// cordon waits for the node controller's taint to follow, since that keeps pods away too.
func (r *realLayout) cordon(name string, cordoned bool) {
	must(r.client.CoreV1().Nodes().Patch(r.ctx, name, types.MergePatchType, fmt.Appendf(nil, `{"spec":{"unschedulable":%t}}`, cordoned), metav1.PatchOptions{}))
	eventually(r.t, "the taint of "+name, func() bool {
		node := must(r.client.CoreV1().Nodes().Get(r.ctx, name, metav1.GetOptions{}))
		return cordoned == slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeUnschedulable })
	})
}

func (r *realLayout) remove() {
	for _, w := range r.workloads {
		r.scale(w, 0)
	}
	eventually(r.t, "the pods to go", func() bool { return len(r.pods()) == 0 })
	must(0, r.client.CoreV1().Nodes().DeleteCollection(r.ctx, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: layoutLabel + "=" + r.name}))
}
