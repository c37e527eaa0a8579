package forecast

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/owners"
)

// budget is a PDB in a play.
type budget struct {
	*policyv1.PodDisruptionBudget
	owner            owners.Owner
	pods             []*pod
	healthy, desired int
	// unseen is how many pods its status counts, that are not in the play.
	unseen int
}

func (p *play) addBudgets() {
	for _, object := range timeline.At(p.now, p.t.Budgets.All()) {
		b := &budget{PodDisruptionBudget: object, owner: owners.Of(object, p.Owners), pods: p.playing(p.t.PodsOf(object, p.now))}
		sound := 0
		for _, own := range b.pods {
			own.budgets = append(own.budgets, b)
			if own.sound {
				sound++
			}
		}
		b.desired = desiredHealthy(object, len(b.pods))
		b.unseen = max(0, int(object.Status.ExpectedPods)-len(b.pods))
		if !p.t.HasAllIn(kinds.Pod, object.Namespace) {
			b.healthy = max(0, int(object.Status.CurrentHealthy)-sound)
		}
	}
}

// desiredHealthy is the controller's figure, if that has one for the PDB as it is.
func desiredHealthy(object *policyv1.PodDisruptionBudget, pods int) int {
	status := object.Status
	switch {
	case drain.Uncountable(object):
		return math.MaxInt32
	case status.ExpectedPods > 0 && status.ObservedGeneration >= object.Generation:
		return int(status.DesiredHealthy)
	}
	// The API server has checked both values.
	if object.Spec.MaxUnavailable != nil {
		unavailable, _ := intstr.GetScaledValueFromIntOrPercent(object.Spec.MaxUnavailable, pods, true)
		return max(0, pods-unavailable)
	}
	minimum, _ := intstr.GetScaledValueFromIntOrPercent(object.Spec.MinAvailable, pods, true)
	return minimum
}

// allows follows the eviction API.
func (b *budget) allows(own *pod) bool {
	alwaysAllows := ptr.Deref(b.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow
	if !own.sound && (alwaysAllows || (b.healthy >= b.desired && b.desired > 0)) {
		return true
	}
	return b.healthy > b.desired
}

// budgetsAllow says whether a pod may be evicted now. It has a database switch over if that is what it takes.
func (p *play) budgetsAllow(own *pod) bool {
	switch {
	case len(own.budgets) == 0 || own.Status.Phase == corev1.PodPending:
		return true
	case len(own.budgets) > 1:
		return false
	}
	b := own.budgets[0]
	switch {
	case b.allows(own):
		return true
	case b.owner.Lifts == config.LiftsWithStandby:
		return p.switchOver(own, b) && (len(own.budgets) == 0 || own.budgets[0].allows(own))
	}
	return b.owner.Lift(p.t, own.Pod, p.now).Answer == owners.Yes
}

// switchOver has a primary and a standby trade their roles, and so their PDBs.
func (p *play) switchOver(primary *pod, b *budget) bool {
	for _, standby := range p.playing(b.owner.Standbys(p.t, primary.Pod, p.now)) {
		if !standby.serving() || standby.node.cordoned || !primary.sound {
			continue
		}
		for _, own := range slices.Concat(primary.budgets, standby.budgets) {
			own.trade(primary, standby)
		}
		primary.budgets, standby.budgets = standby.budgets, primary.budgets
		return true
	}
	return false
}

func (b *budget) trade(one, other *pod) {
	for i, own := range b.pods {
		switch own {
		case one:
			b.pods[i] = other
		case other:
			b.pods[i] = one
		}
	}
}
