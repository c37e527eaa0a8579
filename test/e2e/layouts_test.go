//go:build e2e

package e2e

import (
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// layout is a small random cluster. Its nodes have its name as the label layoutLabel, and its pods select that.
type layout struct {
	name      string
	nodes     []*corev1.Node
	workloads []layoutWorkload
}

const layoutLabel = "example.com/layout"

type layoutWorkload struct {
	name     string
	replicas int32
	spec     corev1.PodSpec
	// volumes, if set, has the node of each pod's local volume, and makes it a StatefulSet.
	volumes []string
	// budget, if set, makes its PDB for the number of pods that came up.
	budget func(replicas int32) policyv1.PodDisruptionBudgetSpec
}

func newLayout(seed uint64) layout {
	random := rand.New(rand.NewPCG(seed, seed))
	l := layout{name: fmt.Sprint("layout-", seed)}
	for i := range 2 + random.IntN(3) {
		l.nodes = append(l.nodes, l.randomNode(random, i))
	}
	for i := range 2 + random.IntN(3) {
		l.workloads = append(l.workloads, l.randomWorkload(random, fmt.Sprint("app-", i)))
	}
	return l
}

func (l layout) randomNode(random *rand.Rand, index int) *corev1.Node {
	node := &corev1.Node{}
	node.Name = fmt.Sprint(l.name, "-", index)
	node.Annotations = map[string]string{"lab.upgradecheck.invalid/power": "on"}
	node.Labels = map[string]string{layoutLabel: l.name, corev1.LabelHostname: node.Name, corev1.LabelTopologyZone: fmt.Sprint("zone-", index%2)}
	if random.IntN(2) == 0 {
		node.Labels["disk"] = "ssd"
	}
	// This one keeps the lab's other pods away.
	node.Spec.Taints = []corev1.Taint{{Key: layoutLabel, Effect: corev1.TaintEffectNoSchedule}}
	if index > 0 && random.IntN(5) == 0 {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule})
	}
	node.Status.Allocatable = requests(4000+2000*random.IntN(3), 8<<10+4<<10*random.IntN(3))
	node.Status.Allocatable[corev1.ResourcePods] = resource.MustParse("110")
	node.Status.Capacity = node.Status.Allocatable
	return node
}

func requests(milliCPUs, mebibytes int) corev1.ResourceList {
	return corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(int64(milliCPUs), resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(int64(mebibytes)<<20, resource.BinarySI),
	}
}

func (l layout) randomWorkload(random *rand.Rand, name string) layoutWorkload {
	w := layoutWorkload{name: name, replicas: 1 + random.Int32N(4)}
	w.spec = corev1.PodSpec{
		Containers:                    []corev1.Container{{Name: "main", Image: "app:1"}},
		NodeSelector:                  map[string]string{layoutLabel: l.name},
		Tolerations:                   []corev1.Toleration{{Key: layoutLabel, Operator: corev1.TolerationOpExists}},
		TerminationGracePeriodSeconds: new(int64(0)),
	}
	w.spec.Containers[0].Resources.Requests = requests(250*(1+random.IntN(7)), 512*(1+random.IntN(6)))
	for range random.IntN(3) {
		l.constrain(random, &w)
	}
	budgets := []func(int32) policyv1.PodDisruptionBudgetSpec{
		nil,
		func(int32) policyv1.PodDisruptionBudgetSpec {
			return policyv1.PodDisruptionBudgetSpec{MaxUnavailable: new(intstr.FromInt32(1))}
		},
		func(int32) policyv1.PodDisruptionBudgetSpec {
			return policyv1.PodDisruptionBudgetSpec{MaxUnavailable: new(intstr.FromString("50%"))}
		},
		func(n int32) policyv1.PodDisruptionBudgetSpec {
			return policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromInt32(n - 1))}
		},
		// With two replicas this allows no eviction at all.
		func(n int32) policyv1.PodDisruptionBudgetSpec {
			return policyv1.PodDisruptionBudgetSpec{MinAvailable: new(intstr.FromInt32(min(n-n%2, 2)))}
		},
	}
	w.budget = budgets[random.IntN(len(budgets))]
	return w
}

func (l layout) constrain(random *rand.Rand, w *layoutWorkload) {
	own := &metav1.LabelSelector{MatchLabels: map[string]string{"app": w.name}}
	topology := []string{corev1.LabelHostname, corev1.LabelHostname, corev1.LabelTopologyZone}[random.IntN(3)]
	switch random.IntN(7) {
	case 0:
		w.spec.NodeSelector["disk"] = "ssd"
	case 1:
		w.spec.Tolerations = append(w.spec.Tolerations, corev1.Toleration{Key: "dedicated", Operator: corev1.TolerationOpExists})
	case 2:
		apart := []corev1.PodAffinityTerm{{TopologyKey: topology, LabelSelector: own}}
		w.spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: apart}}
	case 3:
		w.spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{MaxSkew: 1, TopologyKey: topology, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: own}}
	case 4:
		w.spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8000 + random.Int32N(2)}}
	case 5:
		w.volumes = nil
		for range w.replicas {
			w.volumes = append(w.volumes, l.nodes[random.IntN(len(l.nodes))].Name)
		}
	case 6:
		inZone := corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{"zone-0"}}
		w.spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: selecting(inZone)}}
	}
}

func selecting(requirement corev1.NodeSelectorRequirement) *corev1.NodeSelector {
	return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{requirement}}}}
}
