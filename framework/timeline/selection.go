package timeline

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// One namespace can have thousands of PDBs and pods, so they are paired through their labels, and not each with each.

// label is one label in one namespace. With no key it stands for any pod of the namespace.
type label struct{ namespace, key, value string }

// selectionIndex only narrows a search. It keeps what any version of an object had, and Selects decides.
type selectionIndex struct {
	pods    map[label][]*Series[corev1.Pod]
	budgets map[label][]*Series[policyv1.PodDisruptionBudget]
}

// Selects says whether a PDB covers a pod of its namespace.
func Selects(budget *policyv1.PodDisruptionBudget, pod *corev1.Pod) bool {
	return selectorOf(budget).Matches(labels.Set(pod.Labels))
}

func selectorOf(budget *policyv1.PodDisruptionBudget) labels.Selector {
	selector, err := metav1.LabelSelectorAsSelector(budget.Spec.Selector)
	// An empty selector covers every pod in policy/v1, and none in policy/v1beta1.
	if err != nil || (selector.Empty() && budget.APIVersion == "policy/v1beta1") {
		return labels.Nothing()
	}
	return selector
}

// BudgetsOf lists the PDBs that cover a pod at a time.
func (t *Timeline) BudgetsOf(pod *corev1.Pod, at time.Time) []*policyv1.PodDisruptionBudget {
	keys := []label{{namespace: pod.Namespace}}
	for key, value := range pod.Labels {
		keys = append(keys, label{pod.Namespace, key, value})
	}
	var covering []*policyv1.PodDisruptionBudget
	for _, budget := range At(at, filedUnder(t.selection.budgets, keys)) {
		if Selects(budget, pod) {
			covering = append(covering, budget)
		}
	}
	return covering
}

// PodsOf lists the pods that a PDB covers at a time.
func (t *Timeline) PodsOf(budget *policyv1.PodDisruptionBudget, at time.Time) []*corev1.Pod {
	return t.PodsSelected(budget.Namespace, selectorOf(budget), at)
}

// PodsSelected lists the pods of a namespace that a selector matches at a time.
func (t *Timeline) PodsSelected(namespace string, selector labels.Selector, at time.Time) []*corev1.Pod {
	var selected []*corev1.Pod
	for _, pod := range At(at, t.maybeSelected(namespace, selector)) {
		if selector.Matches(labels.Set(pod.Labels)) {
			selected = append(selected, pod)
		}
	}
	return selected
}

// MaybeCovered lists every pod that a PDB covered at some time, and perhaps others.
func (t *Timeline) MaybeCovered(budget *policyv1.PodDisruptionBudget) []*Series[corev1.Pod] {
	return t.maybeSelected(budget.Namespace, selectorOf(budget))
}

func (t *Timeline) maybeSelected(namespace string, selector labels.Selector) []*Series[corev1.Pod] {
	keys := rarestLabels(namespace, selector, t.selection.pods)
	if keys == nil {
		return t.Pods.In(namespace)
	}
	return filedUnder(t.selection.pods, keys)
}

func (x selectionIndex) addPod(series *Series[corev1.Pod], pod *corev1.Pod) {
	for key, value := range pod.Labels {
		filed := label{pod.Namespace, key, value}
		x.pods[filed] = append(x.pods[filed], series)
	}
}

func (x selectionIndex) addBudget(series *Series[policyv1.PodDisruptionBudget], budget *policyv1.PodDisruptionBudget) {
	keys := rarestLabels(budget.Namespace, selectorOf(budget), x.budgets)
	if keys == nil {
		keys = []label{{namespace: budget.Namespace}}
	}
	for _, key := range keys {
		x.budgets[key] = append(x.budgets[key], series)
	}
}

// rarestLabels returns labels of which each covered pod has one, or nil if the selector demands no label.
// Of the selector's terms it takes the one with the fewest entries in an index.
func rarestLabels[T any](namespace string, selector labels.Selector, index map[label][]*Series[T]) []label {
	var rarest []label
	fewest := 0
	terms, _ := selector.Requirements()
	for _, term := range terms {
		if term.Operator() != selection.Equals && term.Operator() != selection.In {
			continue
		}
		var keys []label
		entries := 0
		for _, value := range term.ValuesUnsorted() {
			key := label{namespace, term.Key(), value}
			keys = append(keys, key)
			entries += len(index[key])
		}
		if rarest == nil || entries < fewest {
			rarest = keys
			fewest = entries
		}
	}
	return rarest
}

func filedUnder[T any](index map[label][]*Series[T], keys []label) []*Series[T] {
	var found []*Series[T]
	for _, key := range keys {
		found = append(found, index[key]...)
	}
	slices.SortFunc(found, compareSeries)
	return slices.Compact(found)
}

func (t *Timeline) addBudget(budget *policyv1.PodDisruptionBudget, deleted bool) {
	before := t.Budgets.Series(budget.Namespace, budget.Name).At(t.End)
	series := put(&t.Budgets, budget, budget, t.End, deleted)
	if before == nil || !equality.Semantic.DeepEqual(before.Spec.Selector, budget.Spec.Selector) {
		t.selection.addBudget(series, budget)
	}
}
