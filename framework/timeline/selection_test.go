package timeline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func randomLabels(random *rand.Rand) map[string]string {
	labels := map[string]string{}
	for range random.IntN(3) {
		labels[fmt.Sprint("key", random.IntN(2))] = fmt.Sprint(random.IntN(3))
	}
	return labels
}

func randomSelector(random *rand.Rand) *metav1.LabelSelector {
	terms := []metav1.LabelSelectorRequirement{
		{Key: "key0", Operator: metav1.LabelSelectorOpIn, Values: []string{"0", "1"}},
		{Key: "key1", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"2"}},
		{Key: "key1", Operator: metav1.LabelSelectorOpExists},
	}
	switch choice := random.IntN(6); {
	case choice < len(terms):
		return &metav1.LabelSelector{MatchLabels: randomLabels(random), MatchExpressions: terms[choice : choice+1]}
	case choice == len(terms):
		return nil
	}
	return &metav1.LabelSelector{MatchLabels: randomLabels(random)}
}

func TestTheIndexPairsPodsAndBudgetsAsAFullSearchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	line := &Timeline{}
	var times []time.Time
	for second := range int64(300) {
		meta := metav1.ObjectMeta{Namespace: fmt.Sprint(random.IntN(2)), Name: fmt.Sprint(random.IntN(8)), Labels: randomLabels(random)}
		entry := recording.Entry{Time: time.Unix(second+1, 0), Type: recording.TypeModified, Object: &corev1.Pod{ObjectMeta: meta}}
		if second%2 == 0 {
			entry.Object = &policyv1.PodDisruptionBudget{ObjectMeta: meta, Spec: policyv1.PodDisruptionBudgetSpec{Selector: randomSelector(random)}}
		}
		if random.IntN(5) == 0 {
			entry.Type = recording.TypeDeleted
		}
		line.Add(entry)
		times = append(times, entry.Time)
	}
	pairs := 0
	for _, at := range times {
		for _, budget := range At(at, line.Budgets.All()) {
			for _, pod := range At(at, line.Pods.All()) {
				covers := budget.Namespace == pod.Namespace && Selects(budget, pod)
				foundBudget := slices.Contains(line.BudgetsOf(pod, at), budget)
				foundPod := slices.ContainsFunc(line.PodsOf(budget, at), func(p *corev1.Pod) bool { return p.Namespace == pod.Namespace && p.Name == pod.Name })
				if foundBudget != covers || foundPod != covers {
					t.Fatalf("%v and %v: covers %t, BudgetsOf %t, PodsOf %t", budget.Spec.Selector, pod.Labels, covers, foundBudget, foundPod)
				}
				if covers {
					pairs++
				}
			}
		}
	}
	if pairs == 0 {
		t.Error("no PDB covered a pod")
	}
}
