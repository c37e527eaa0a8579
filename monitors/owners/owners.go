// Package owners says what operators do about their own PDBs and VMs when a node is drained.
package owners

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/ref"
)

// Owner is whoever writes a PDB. The zero value is a person.
type Owner struct {
	// BudgetOwner is its entry in the table. For an operator that has none, only Lifts is set.
	config.BudgetOwner
	// Object is the PDB's owner, if that is of a custom kind.
	Object ref.Object
	group  string
}

// Exists is false for a PDB that a person may patch.
func (o Owner) Exists() bool { return o.Lifts != "" }

// DependsOnPods says whether the PDB's being at zero shows nothing without a look at its pods.
func (o Owner) DependsOnPods() bool {
	return o.Exists() && o.Lifts != config.LiftsNever && o.Lifts != config.LiftsMaybe
}

// Resource is the kind of its object as kubectl takes it, with the group.
func (o Owner) Resource() string { return strings.ToLower(o.Object.Kind) + "." + o.group }

// String names the operator, or else its object.
func (o Owner) String() string {
	return cmp.Or(o.Operator, fmt.Sprintf("the operator of %s %s", o.Object.Kind, o.Object))
}

// Of finds a PDB's.
func Of(budget *policyv1.PodDisruptionBudget, table []config.BudgetOwner) Owner {
	var owner Owner
	for _, reference := range budget.OwnerReferences {
		if group := GroupOf(reference); Custom(group) {
			owner = Owner{Object: ref.Object{Kind: reference.Kind, Namespace: budget.Namespace, Name: reference.Name}, group: group}
			owner.Lifts = config.LiftsMaybe
		}
	}
	for _, entry := range table {
		if owner.matches(entry, budget) {
			owner.BudgetOwner = entry
			break
		}
	}
	return owner
}

// GroupOf is the API group of an owner.
func GroupOf(reference metav1.OwnerReference) string {
	return schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).Group
}

// Custom says whether an API group is an operator's. Those of Kubernetes's own workloads have no dot.
func Custom(group string) bool { return strings.Contains(group, ".") }

func (o Owner) matches(entry config.BudgetOwner, budget *policyv1.PodDisruptionBudget) bool {
	if entry.Owner != "" && !strings.EqualFold(entry.Owner, o.Resource()) {
		return false
	}
	// The config's loader has checked both patterns.
	if named, _ := path.Match(cmp.Or(entry.Name, "*"), budget.Name); !named {
		return false
	}
	if entry.Selects == "" {
		return true
	}
	demanded, _ := labels.ConvertSelectorToLabelsMap(entry.Selects)
	return budget.Spec.Selector != nil && demanded.AsSelector().Matches(labels.Set(budget.Spec.Selector.MatchLabels))
}
