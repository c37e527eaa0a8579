package timeline

import (
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// A snapshot has one version of each object. From their timestamps we estimate
// since when each has been as it is, so that the rules for a recording apply.
// The earlier versions say only "it was not so yet", and nothing is judged by them.

// onset is when some part of an object's state began. undo takes that part out of a copy.
type onset[T any] struct {
	at   time.Time
	undo func(*T)
}

// backdate gives each series of a store a past.
func backdate[T any](t *Timeline, store *Store[T], clone func(*T) *T, past func(*T) (created time.Time, onsets []onset[T])) {
	for _, series := range store.All() {
		object := series.Changes[len(series.Changes)-1].Object
		created, onsets := past(object)
		created = Earliest(created.UTC(), t.End)
		slices.SortStableFunc(onsets, func(a, b onset[T]) int { return b.at.Compare(a.at) })
		var changes []Change[T]
		for _, o := range onsets {
			at := Earliest(o.at.UTC(), t.End)
			if !o.at.IsZero() && at.Before(created) && created.Equal(t.End) {
				created = at.Add(-time.Second) // it has no creation time
			}
			if !at.After(created) {
				continue
			}
			if len(changes) == 0 || at.Before(changes[len(changes)-1].Time) {
				changes = append(changes, Change[T]{Time: at, Object: object})
				object = clone(object)
			}
			o.undo(object)
		}
		changes = append(changes, Change[T]{Time: created, Object: object})
		slices.Reverse(changes)
		series.Changes = changes
	}
}

type estimator struct {
	*Timeline
	// undated is where state with no timestamp is put: at the upgrade's start, so that it is not called older than that.
	undated time.Time
}

func (t *Timeline) estimatePast() {
	e := estimator{t, t.End}
	if cv := t.Version().At(t.End); cv != nil && len(cv.Status.History) > 1 {
		e.undated = Earliest(cv.Status.History[0].StartedTime.UTC(), t.End)
	}
	// The first two read other kinds, which must still be as they were collected.
	backdate(t, &t.Nodes, (*corev1.Node).DeepCopy, e.node(e.cordons(), e.turns()))
	backdate(t, &t.Workloads, func(w *Workload) *Workload { return new(*w) }, e.workload())
	backdate(t, &t.Pods, (*corev1.Pod).DeepCopy, e.pod)
	backdate(t, &t.Pools, (*mcfgv1.MachineConfigPool).DeepCopy, e.pool)
	backdate(t, &t.versions, (*configv1.ClusterVersion).DeepCopy, func(cv *configv1.ClusterVersion) (time.Time, []onset[configv1.ClusterVersion]) {
		return cv.CreationTimestamp.Time, conditionOnsets(cv, func(cv *configv1.ClusterVersion) *conditions { return &cv.Status.Conditions })
	})
	backdate(t, &t.Operators, (*configv1.ClusterOperator).DeepCopy, func(co *configv1.ClusterOperator) (time.Time, []onset[configv1.ClusterOperator]) {
		return co.CreationTimestamp.Time, conditionOnsets(co, func(co *configv1.ClusterOperator) *conditions { return &co.Status.Conditions })
	})
	backdate(t, &t.Budgets, (*policyv1.PodDisruptionBudget).DeepCopy, func(b *policyv1.PodDisruptionBudget) (time.Time, []onset[policyv1.PodDisruptionBudget]) {
		return b.CreationTimestamp.Time, []onset[policyv1.PodDisruptionBudget]{{e.undated, func(b *policyv1.PodDisruptionBudget) { b.Generation = min(b.Generation, 1) }}}
	})
	backdate(t, &t.Events, nil, func(event *corev1.Event) (time.Time, []onset[corev1.Event]) { return kinds.EventTime(event), nil })
	backdate(t, &t.Leases, nil, func(l *coordinationv1.Lease) (time.Time, []onset[coordinationv1.Lease]) {
		return ptr.Deref(l.Spec.RenewTime, metav1.MicroTime{}).Time, nil
	})
	// A lease may have been read at any time of the collection.
	t.gaps["Lease"] = []Span{{From: t.Header.Snapshot.From, To: t.End}}
	t.Start = e.undated
	if hops := t.Hops(); len(hops) > 0 {
		t.Start = Earliest(t.Start, hops[0].Requested)
	}
	// With no ClusterVersion, nothing says when an upgrade began, so every node that is down or cordoned counts.
	for _, series := range t.Nodes.In("") {
		if t.Plain() {
			t.Start = Earliest(t.Start, series.Since(t.End, NodeUnready))
			t.Start = Earliest(t.Start, series.Since(t.End, func(node *corev1.Node) bool { return node.Spec.Unschedulable }))
		}
	}
}

type conditions = []configv1.ClusterOperatorStatusCondition

// conditionOnsets leaves an operator at rest before a condition that is not, and unknown before one that is.
func conditionOnsets[T any](object *T, of func(*T) *conditions) (onsets []onset[T]) {
	for i, c := range *of(object) {
		onsets = append(onsets, onset[T]{c.LastTransitionTime.Time, func(earlier *T) {
			status := configv1.ConditionFalse
			if c.Type == configv1.OperatorAvailable || c.Type == "ReleaseAccepted" || c.Type == configv1.OperatorUpgradeable {
				status = configv1.ConditionTrue
			}
			(*of(earlier))[i] = configv1.ClusterOperatorStatusCondition{Type: c.Type, Status: status}
		}})
	}
	return onsets
}

func (e estimator) pod(pod *corev1.Pod) (created time.Time, onsets []onset[corev1.Pod]) {
	ready := PodCondition(pod, corev1.PodReady)
	// A pod that has never been ready says so from when it was first scheduled.
	if ready.Status == corev1.ConditionFalse && ready.LastTransitionTime.After(pod.CreationTimestamp.Add(5*time.Second)) {
		onsets = append(onsets, onset[corev1.Pod]{ready.LastTransitionTime.Time, func(p *corev1.Pod) {
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}})
	}
	if deadline := pod.DeletionTimestamp; deadline != nil {
		grace := time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second
		onsets = append(onsets, onset[corev1.Pod]{deadline.Add(-grace), func(p *corev1.Pod) { p.DeletionTimestamp = nil }})
	}
	return pod.CreationTimestamp.Time, onsets
}

func (e estimator) workload() func(*Workload) (time.Time, []onset[Workload]) {
	lastReady := map[[2]string]time.Time{}
	// A controller acted when the newest pod was made, so a spec that none has seen is taken to be no older.
	acted := e.undated
	for _, pod := range At(e.End, e.Pods.All()) {
		key := [2]string{pod.Namespace, WorkloadOf(pod)}
		if key[1] != "" {
			acted = Latest(acted, pod.CreationTimestamp.Time)
		}
		if PodReady(pod) {
			lastReady[key] = Latest(lastReady[key], PodCondition(pod, corev1.PodReady).LastTransitionTime.Time)
		}
	}
	return func(w *Workload) (time.Time, []onset[Workload]) {
		var onsets []onset[Workload]
		if at := lastReady[[2]string{w.Namespace, w.Key()}]; at.After(e.undated) && w.Updated > 0 {
			onsets = append(onsets, onset[Workload]{at, func(w *Workload) { w.Updated-- }})
		}
		if w.Unobserved() {
			onsets = append(onsets, onset[Workload]{acted, func(w *Workload) { w.ObservedGeneration = w.Generation }})
		}
		return time.Time{}.Add(time.Second), append(onsets, onset[Workload]{e.undated, func(w *Workload) {
			w.ObservedGeneration = w.Generation
			w.Total = w.Wanted
			w.Updated = w.Wanted
			w.Available = w.Wanted
			w.CreateFailure = ""
		}})
	}
}

func (e estimator) pool(pool *mcfgv1.MachineConfigPool) (created time.Time, onsets []onset[mcfgv1.MachineConfigPool]) {
	behind := e.End
	updating := time.Time{}
	for i, c := range pool.Status.Conditions {
		if c.Type == mcfgv1.MachineConfigPoolUpdated && c.Status == corev1.ConditionFalse {
			behind = c.LastTransitionTime.Time
		}
		if c.Type == mcfgv1.MachineConfigPoolUpdating && c.Status == corev1.ConditionTrue {
			updating = c.LastTransitionTime.Time
		}
		if c.Status == corev1.ConditionTrue && strings.HasSuffix(string(c.Type), "Degraded") {
			onsets = append(onsets, onset[mcfgv1.MachineConfigPool]{c.LastTransitionTime.Time, func(p *mcfgv1.MachineConfigPool) { p.Status.Conditions[i].Status = corev1.ConditionFalse }})
		}
	}
	// A pool that starts to update long after it fell behind has been unpaused.
	if updating.Sub(behind) > time.Minute {
		onsets = append(onsets, onset[mcfgv1.MachineConfigPool]{updating, func(p *mcfgv1.MachineConfigPool) { p.Spec.Paused = true }})
	}
	return pool.CreationTimestamp.Time, append(onsets,
		onset[mcfgv1.MachineConfigPool]{e.undated, func(p *mcfgv1.MachineConfigPool) { p.Spec.Paused = false }},
		onset[mcfgv1.MachineConfigPool]{behind, func(p *mcfgv1.MachineConfigPool) {
			p.Status.UpdatedMachineCount = p.Status.MachineCount
			p.Spec.Configuration.Name = p.Status.Configuration.Name
		}})
}
