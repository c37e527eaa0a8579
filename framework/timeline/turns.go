package timeline

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"
)

// A live run measures everything again in each round. These short histories keep it from reading hours of messages and renewals each time.

// Turns is an operator's history without the changes that are only to its messages, which are most.
func (t *Timeline) Turns(operator string) *Series[configv1.ClusterOperator] {
	if t.Snapshot() {
		return t.Operators.Series("", operator) // only that has the estimated past
	}
	return t.turns.Series("", operator)
}

func sameState(a, b *configv1.ClusterOperator) bool {
	return slices.Equal(a.Status.Versions, b.Status.Versions) && slices.EqualFunc(a.Status.Conditions, b.Status.Conditions, func(a, b configv1.ClusterOperatorStatusCondition) bool {
		return a.Type == b.Type && a.Status == b.Status && a.Reason == b.Reason
	})
}

// VersionTurns is ClusterVersion's history without the changes that are only to its count of manifests, which are most.
func (t *Timeline) VersionTurns() *Series[configv1.ClusterVersion] {
	if t.Snapshot() {
		return t.Version()
	}
	return t.versionTurns.Series("", "version")
}

// addVersion leaves out of the turns a change that is only to the message of Progressing.
func (t *Timeline) addVersion(cv *configv1.ClusterVersion, deleted bool) {
	put(&t.versions, cv, cv, t.End, deleted)
	if last := t.versionTurns.Series("", cv.Name).At(t.End); last == nil || deleted || !sameButForProgress(last, cv) {
		put(&t.versionTurns, cv, cv, t.End, deleted)
	}
}

func sameButForProgress(a, b *configv1.ClusterVersion) bool {
	gist := func(cv *configv1.ClusterVersion) configv1.ClusterVersionStatus {
		status := cv.Status
		status.Conditions = slices.Clone(status.Conditions)
		for i := range status.Conditions {
			if status.Conditions[i].Type == configv1.OperatorProgressing {
				status.Conditions[i].Message = ""
			}
		}
		return status
	}
	return a.Generation == b.Generation && equality.Semantic.DeepEqual(a.Spec, b.Spec) && equality.Semantic.DeepEqual(gist(a), gist(b))
}

// Tenures is a lease's history with only the first and the last renewal of each holder.
func (t *Timeline) Tenures(namespace, name string) *Series[coordinationv1.Lease] {
	if t.Snapshot() {
		return t.Leases.Series(namespace, name)
	}
	return t.tenures.Series(namespace, name)
}

func (t *Timeline) addLease(lease *coordinationv1.Lease, deleted bool) {
	// In 4.11 to 4.14 both locks are held, and the ConfigMap's is then left to go stale.
	if last := t.Leases.Series(lease.Namespace, lease.Name).At(t.End); last != nil && !InConfigMap(last) && InConfigMap(lease) {
		return
	}
	put(&t.Leases, lease, lease, t.End, deleted)
	series := put(&t.tenures, lease, lease, t.End, deleted)
	if n := len(series.Changes); n >= 3 && renews(series.Changes[n-3], series.Changes[n-2]) && renews(series.Changes[n-2], series.Changes[n-1]) {
		series.Changes = slices.Delete(series.Changes, n-2, n-1)
	}
}

func renews(before, after Change[coordinationv1.Lease]) bool {
	was := before.Object.Spec
	is := after.Object.Spec
	return !before.Deleted && !after.Deleted && ptr.Equal(was.HolderIdentity, is.HolderIdentity) && was.RenewTime.Before(is.RenewTime)
}
