package scenario

import (
	"context"
	"fmt"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

func budgetImpossible(p *Plan, random *rand.Rand) string {
	a := newApp(random, pick[int32](random, 1, 2))
	a.budgets = []int32{a.replicas}
	p.plant(a)
	p.expectBlockedDrain()
	return a.name
}

func budgetPeerUnready(p *Plan, random *rand.Rand) string {
	a := newApp(random, 2)
	a.budgets = []int32{1}
	a.unready = 1
	p.doom(a.name, kubelet.Fate{ProbeStatus: pick(random, 500, 503)}, afterFirst(1))
	p.plant(a)
	p.expectBlockedDrain()
	return a.name
}

func budgetOverlap(p *Plan, random *rand.Rand) string {
	a := newApp(random, 2)
	a.budgets = []int32{1, 1}
	p.plant(a)
	p.expectBlockedDrain()
	return a.name
}

func evictionWebhook(p *Plan, random *rand.Rand) string {
	a := newApp(random, 1)
	name := pick(random, "drain-cleaner", "eviction-guard", "graceful-drain")
	p.plant(a)
	p.expectBlockedDrain()
	p.Plants = append(p.Plants, denyEvictions(name, a.namespace))
	return name
}

func stuckFinalizer(p *Plan, random *rand.Rand) string {
	a := newApp(random, 1)
	a.finalizers = []string{pick(random, "backup", "mesh", "storage") + ".example.com/cleanup"}
	p.plant(a)
	p.expectBlockedDrain()
	return a.name
}

// replacementUnschedulable takes away a node label after the pods that need it were placed.
func replacementUnschedulable(p *Plan, random *rand.Rand) string {
	a := newApp(random, 2)
	a.budgets = []int32{1}
	a.nodeLabel = "example.com/" + pick(random, "ssd", "gpu", "dmz")
	p.Plants = append(p.Plants, patchNodes(fmt.Sprintf(`{"metadata":{"labels":{%q:""}}}`, a.nodeLabel), p.Workers...))
	p.plant(a)
	p.expectBlockedDrain()
	p.Plants = append(p.Plants, patchNodes(fmt.Sprintf(`{"metadata":{"labels":{%q:null}}}`, a.nodeLabel), p.Workers...))
	return a.name
}

// app is a user's Deployment on the workers.
type app struct {
	namespace, name   string
	replicas, unready int32
	// budgets holds the minAvailable of each PDB that selects it.
	budgets    []int32
	finalizers []string
	nodeLabel  string
}

func newApp(random *rand.Rand, replicas int32) app {
	return app{
		namespace: pick(random, "shop", "billing", "search", "media") + "-" + suffix(random),
		name:      pick(random, "api", "queue", "cache", "gateway", "ledger") + "-" + suffix(random),
		replicas:  replicas,
	}
}

func (p *Plan) plant(apps ...app) {
	for _, a := range apps {
		p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error { return a.deploy(ctx, lab, p.victim) })
	}
}

func (a app) deploy(ctx context.Context, lab *Lab, preferredNode string) error {
	template := kube.PodTemplate(a.name, payload.ComponentImage(a.name, "1.0"), "worker")
	template.Finalizers = a.finalizers
	// Users do put credentials here, and none may reach an artifact.
	template.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "DATABASE_PASSWORD", Value: "lab-planted-credential"}}
	if a.nodeLabel != "" {
		template.Spec.NodeSelector[a.nodeLabel] = ""
	}
	template.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: 100, Preference: corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{preferredNode}}},
		}}},
	}}
	if err := lab.ApplyDeployment(ctx, kube.Deployment(a.namespace, a.name, a.replicas, template)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, plantTimeout)
	defer cancel()
	// The pods come first: of two PDBs on one pod, only one is told when that pod changes.
	if err := kube.Until(ctx, func() error { return a.running(ctx, lab) }); err != nil {
		return err
	}
	for i, minAvailable := range a.budgets {
		budget := kube.Budget(a.namespace, fmt.Sprintf("%s-pdb%d", a.name, i+1), a.name, minAvailable)
		if _, err := lab.PolicyV1().PodDisruptionBudgets(a.namespace).Create(ctx, budget, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return kube.Until(ctx, func() error { return a.counted(ctx, lab) })
}

// running asks the Deployment too, whose status shows what the controller manager has seen.
func (a app) running(ctx context.Context, lab *Lab) error {
	deployment, err := lab.AppsV1().Deployments(a.namespace).Get(ctx, a.name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	var running int32
	for _, pod := range lab.PodsOf(a.namespace, a.name) {
		if pod.Status.Phase == corev1.PodRunning {
			running++
		}
	}
	if running < a.replicas || deployment.Status.ReadyReplicas < a.replicas-a.unready {
		return fmt.Errorf("%d of %d pods of %s run", running, a.replicas, a.name)
	}
	return nil
}

func (a app) counted(ctx context.Context, lab *Lab) error {
	budgets, err := lab.PolicyV1().PodDisruptionBudgets(a.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, budget := range budgets.Items {
		if budget.Status.ExpectedPods != a.replicas || budget.Status.CurrentHealthy != a.replicas-a.unready {
			return fmt.Errorf("PDB %s has not counted its pods", budget.Name)
		}
	}
	return nil
}
