package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/canaries"
)

// CanaryKinds are those of the canaries.
func CanaryKinds() []string {
	return []string{"Deployment", "DaemonSet", "StatefulSet", "ConfigMap", "Secret"}
}

// KeepCanaryBudget holds when the canary Deployment never has fewer ready pods than its PDB asks for.
func KeepCanaryBudget() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unwatchable("Pod"); ok {
			return r
		}
		made := u.Canaries.Made
		if made.MinAvailable == 0 {
			return result(Skip, "fewer than two nodes take ordinary pods, so a PDB would have blocked a drain, and none was made")
		}
		var results []Result
		for _, dip := range u.unexplained(CanaryBudget, "", u.Canaries.Dips) {
			r := result(Fail, "the canary Deployment had no ready pod for %s from %s, although its PDB needs one", words.Duration(dip.Length()), words.Clock(dip.From))
			results = append(results, r.about(u.violation(CanaryBudget, "", dip)))
		}
		for _, gap := range u.timeline.Gaps("Pod", u.Window) {
			// One pod that was ready on both sides of a gap, and says that it has been ever since, kept the budget through it.
			kept := slices.ContainsFunc(u.timeline.Pods.In(made.Namespace), func(series *timeline.Series[corev1.Pod]) bool {
				before, after := series.At(gap.From), series.At(gap.To)
				return before != nil && after != nil && canaries.Serving(before) && canaries.Serving(after) &&
					timeline.PodCondition(before, corev1.PodReady).LastTransitionTime.Time.Equal(timeline.PodCondition(after, corev1.PodReady).LastTransitionTime.Time)
			})
			if (gap.Open || !kept) && u.unexcused(gap) >= time.Second {
				results = append(results, result(Inconclusive, "the canary Deployment's pods went unseen for %s from %s", words.Duration(gap.Length()), words.Clock(gap.From)))
			}
		}
		healthy := result(Pass, "the canary Deployment always had a ready pod%s", u.symptoms(CanaryBudget, "", u.Canaries.Dips...).but())
		return u.throughout(worst(results, healthy))
	}
}

func (e Excuse) but() string {
	if len(e.Faults) == 0 {
		return ""
	}
	return fmt.Sprintf(", but for %s put down to fault %s", words.Duration(e.Length()), words.List(e.Faults))
}

// KeepCanary holds when the canary of a kind is the same object as before, with the same content, and is ready once the upgrade has finished.
func KeepCanary(kind string) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unwatchable("Pod"); ok {
			return r
		}
		last := u.Canaries.Last
		if last == nil || last.Error != "" {
			return result(Inconclusive, "the canaries were not looked at afterwards%s", because(cmp.Or(last, &recording.Canaries{}).Error))
		}
		find := func(look *recording.Canaries) recording.Canary {
			if i := slices.IndexFunc(look.Objects, func(c recording.Canary) bool { return c.Kind == kind }); i >= 0 {
				return look.Objects[i]
			}
			return recording.Canary{}
		}
		before, after := find(u.Canaries.Made), find(last)
		var harm string
		switch {
		case after.UID == "":
			harm = "is gone"
		case after.UID != before.UID:
			harm = "has been replaced by another of its name"
		case after.Content != before.Content:
			harm = "has been changed"
		case !after.Ready && !u.Finished.IsZero() && u.cutShort() == "":
			harm = "is not ready after the upgrade"
		default:
			return u.throughout(result(Pass, "the canary %s is unchanged", kind))
		}
		return result(Fail, "the canary %s %s", kind, harm).about(u.violation(CanaryObject, kind+" "+harm, u.Window))
	}
}
