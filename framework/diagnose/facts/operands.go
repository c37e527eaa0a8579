package facts

import (
	"fmt"
	"slices"
	"strings"
	"time"

	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Workload is the history of one.
type Workload = timeline.Series[timeline.Workload]

// RunsIn says whether a workload is the operator's own Deployment. For an operator that is not in the table, the usual naming has to do.
func (o *Operator) RunsIn(namespace, key string) bool {
	name, isDeployment := strings.CutPrefix(key, "Deployment/")
	if !isDeployment {
		return false
	}
	if o.Layout.Deployment != "" {
		return namespace == o.Layout.Namespace && name == o.Layout.Deployment
	}
	return strings.Contains(name, o.Name) && strings.HasSuffix(name, "operator")
}

// isAnothers is true of the Deployments of other operators in a shared namespace.
func (o *Operator) isAnothers(namespace, key string) bool {
	owner := operators.OwnerOf(namespace, strings.TrimPrefix(key, "Deployment/"))
	return owner != "" && owner != o.Name
}

// Workloads lists its own Deployment and its operands.
func (o *Operator) Workloads() (all []*Workload) {
	for _, namespace := range o.Layout.Namespaces {
		for _, series := range o.v.Workloads.In(namespace) {
			if series.At(o.v.Now) != nil && !o.isAnothers(namespace, series.Name) {
				all = append(all, series)
			}
		}
	}
	return all
}

// OperatorOf finds the first operator that a workload belongs to, or nil.
func OperatorOf(v View, workload ref.Object) *Operator {
	for _, series := range v.Operators.In("") {
		o := OperatorNamed(v, series.Name)
		if o != nil && slices.Contains(o.Layout.Namespaces, workload.Namespace) && !o.isAnothers(workload.Namespace, workload.WorkloadKey()) {
			return o
		}
	}
	return nil
}

// GotNewSpec says whether a workload did in this hop. For the part of a hop that was not recorded, the age of its pods has to tell.
func (o *Operator) GotNewSpec(series *Workload) bool {
	u := o.v.Upgrade
	before := series.AtOrFirst(u.Accepted)
	now := series.At(o.v.Now)
	switch {
	case now == nil:
		return false
	case before == nil || before.Generation != now.Generation:
		return true
	case !u.Joined():
		return false
	}
	pods := PodsOf(o.v, ref.Workload(series.Namespace, series.Name))
	return slices.ContainsFunc(pods, func(pod *corev1.Pod) bool { return pod.CreationTimestamp.After(u.Accepted) })
}

// updatesNodes says whether it is the machine-config operator, at work on a pool that it waits for.
func (o *Operator) updatesNodes() bool {
	if o.Name != "machine-config" {
		return false
	}
	awaited := func(pool *mcfgv1.MachineConfigPool) bool { return drain.Required(pool) && drain.Behind(pool) }
	return !o.v.Has(kinds.MachineConfigPool) || slices.ContainsFunc(timeline.At(o.v.Now, o.v.Pools.In("")), awaited)
}

// WorksOnNodes says whether its workloads are only a part of what it rolls out.
func (o *Operator) WorksOnNodes() bool {
	return o.updatesNodes() || slices.ContainsFunc(o.OperandPods(), timeline.Static)
}

// Rolling says whether it is seen to roll something out.
func (o *Operator) Rolling() bool {
	rolling := func(w *Workload) bool { return o.GotNewSpec(w) && !w.At(o.v.Now).RolledOut() }
	return o.updatesNodes() || slices.ContainsFunc(o.Workloads(), rolling)
}

// RolledOut is when its last operand finished, with the evidence. It is zero if none rolled, or one still does.
func (o *Operator) RolledOut() (finished time.Time, link diagnose.Link) {
	v := o.v
	for _, series := range o.Workloads() {
		if !o.GotNewSpec(series) {
			continue
		}
		w := series.At(v.Now)
		if !w.RolledOut() {
			return time.Time{}, diagnose.Link{}
		}
		workload := ref.Workload(w.Namespace, w.Key())
		var lastReady time.Time
		for _, pod := range PodsOf(v, workload) {
			lastReady = timeline.Latest(lastReady, timeline.PodCondition(pod, corev1.PodReady).LastTransitionTime.Time)
		}
		since := Began(series, v.Now, (*timeline.Workload).RolledOut, lastReady)
		if !o.RunsIn(w.Namespace, w.Key()) && since.After(finished) {
			finished = since
			link = v.Link(v.CLI.Get(workload), fmt.Sprintf("%d of %d pods updated and available", w.Available, w.Wanted),
				"Its operands have rolled out; the last, %s %s, at %s.", w.Kind, workload, words.Clock(since))
		}
	}
	return finished, link
}

// OwnPods are those that the operator itself runs in.
func (o *Operator) OwnPods() []*corev1.Pod { return o.pods(true) }

// OperandPods are those that it manages, less the healthy pods of DaemonSets. A large cluster has thousands of those.
func (o *Operator) OperandPods() []*corev1.Pod { return o.pods(false) }

func (o *Operator) pods(own bool) (pods []*corev1.Pod) {
	for _, namespace := range o.Layout.Namespaces {
		for _, series := range o.v.Pods.In(namespace) {
			if timeline.SettledDaemon(series, o.v.Now) {
				continue
			}
			pod := series.At(o.v.Now)
			if pod == nil {
				continue
			}
			key := timeline.WorkloadOf(pod)
			// Installers, jobs and catalogs fail often, and no operator waits for them to be ready.
			awaited := (key != "" || timeline.Static(pod)) && !timeline.PodFinished(pod)
			if awaited && !o.isAnothers(namespace, key) && o.RunsIn(namespace, key) == own {
				pods = append(pods, pod)
			}
		}
	}
	return pods
}
