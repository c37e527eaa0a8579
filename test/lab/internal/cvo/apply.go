package cvo

import (
	"context"
	"fmt"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// application is this process's memory of one release. As in the real
// operator, a restart forgets it and resets the clocks.
type application struct {
	release payload.Release
	applied map[string]bool
	// waiting holds when the operator began to wait on each, for the reason that it does now.
	waiting map[blocker]time.Time
}

// apply walks the payload from the first run level, and stops at the first that is not done.
func (o *operator) apply(ctx context.Context, cv *configv1.ClusterVersion, operators []configv1.ClusterOperator) error {
	release, _ := payload.Find(cv.Status.Desired.Image)
	if o.applying.release != release {
		o.applying = application{release: release, applied: map[string]bool{}}
		if o.Image != release.Image() {
			return nil // publish the acceptance before replacing this process
		}
	}
	if o.Image != release.Image() {
		setProgress(cv, "", o.working(0))
		return o.clients.ApplyDeployment(ctx, o.Deployment(release))
	}

	installing := len(cv.Status.History) == 1
	var blockers []blocker
	done := 1
	components := o.Shape.Operators()
	for i, component := range components {
		if len(blockers) > 0 && !installing && component.RunLevel != components[i-1].RunLevel {
			break
		}
		if err := o.applyComponent(ctx, cv, component); err != nil {
			return err
		}
		if state := stateOf(operators, component.Name, release); state != finished {
			blockers = append(blockers, blocker{component.Name, state})
		} else {
			done++
		}
	}
	o.track(blockers)
	if len(blockers) > 0 && cv.Status.History[0].State == configv1.PartialUpdate {
		o.reportWaiting(cv, done, blockers)
	} else {
		complete(cv, release, blockers)
	}
	return nil
}

func (o *operator) applyComponent(ctx context.Context, cv *configv1.ClusterVersion, component payload.Operator) error {
	if o.applying.applied[component.Name] {
		return nil
	}
	if err := o.clients.ApplyDeployment(ctx, component.Manifest(o.applying.release)); err != nil {
		return err
	}
	_, err := o.clients.Config.ClusterOperators().Create(ctx, &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{
		Name:            component.Name,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(cv, configv1.GroupVersion.WithKind("ClusterVersion"))},
	}}, metav1.CreateOptions{})
	err = kube.IgnoreExists(err)
	o.applying.applied[component.Name] = err == nil
	return err
}

type state int

const (
	finished state = iota
	updating
	degraded
	unavailable
)

type blocker struct {
	name  string
	state state
}

// stateOf ignores Progressing, as the real operator does.
func stateOf(operators []configv1.ClusterOperator, name string, release payload.Release) state {
	i := slices.IndexFunc(operators, func(co configv1.ClusterOperator) bool { return co.Name == name })
	switch {
	case i < 0 || len(operators[i].Status.Conditions) == 0:
		return updating
	case !kube.IsTrue(operators[i].Status.Conditions, configv1.OperatorAvailable):
		return unavailable
	case kube.IsTrue(operators[i].Status.Conditions, configv1.OperatorDegraded):
		return degraded
	case !slices.Contains(operators[i].Status.Versions, configv1.OperandVersion{Name: "operator", Version: release.Version}):
		return updating
	}
	return finished
}

func (o *operator) track(blockers []blocker) {
	waiting := map[blocker]time.Time{}
	for _, b := range blockers {
		waiting[b] = o.applying.waiting[b]
		if waiting[b].IsZero() {
			waiting[b] = time.Now()
		}
	}
	o.applying.waiting = waiting
}

func complete(cv *configv1.ClusterVersion, release payload.Release, blockers []blocker) {
	if entry := &cv.Status.History[0]; entry.State != configv1.CompletedUpdate {
		entry.State = configv1.CompletedUpdate
		entry.CompletionTime = new(metav1.Now())
	}
	conditions := &cv.Status.Conditions
	kube.SetCondition(conditions, configv1.OperatorAvailable, true, "", "Done applying "+release.Version)
	if len(blockers) > 0 && blockers[0].state == degraded {
		name := blockers[0].name
		kube.SetCondition(conditions, failing, true, "ClusterOperatorDegraded", fmt.Sprintf("Cluster operator %s is degraded", name))
		kube.SetCondition(conditions, configv1.OperatorProgressing, false, "ClusterOperatorDegraded",
			fmt.Sprintf("Error while reconciling %s: the cluster operator %s is degraded", release.Version, name))
		return
	}
	kube.SetCondition(conditions, failing, false, "", "")
	kube.SetCondition(conditions, configv1.OperatorProgressing, false, "", "Cluster version is "+release.Version)
}
