// Package operator stands in for the cluster operators. Each acts only while
// its own pod is ready, takes its version from that pod's image, rolls a real
// workload, and reports what it sees of it.
package operator

import (
	"context"
	"fmt"
	"io"
	"log"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// Defects are what scenarios change in one operator.
type Defects struct {
	// LosesAnnotation leaves the version annotation off the upgraded operand.
	LosesAnnotation bool
	// DoesNotWatch never looks at the operand again after starting its rollout.
	DoesNotWatch bool
	// Recreates takes all the operand's pods down before it starts any new one.
	Recreates bool
	// NotUpgradeable is why the operator forbids minor upgrades.
	NotUpgradeable string
	// Blip is a bad condition that the operator shows for a moment of its upgrade.
	Blip *Blip
}

// Blip is Available=False or Degraded=True.
type Blip struct {
	Condition configv1.ClusterStatusConditionType
	Reason    string
}

const blipLength = 1500 * time.Millisecond

// Extension is an operator's work beyond its workload.
type Extension interface {
	// Sync must not block. It says whether the release is reached, and what is wrong.
	Sync(ctx context.Context, release payload.Release) (done bool, problem *Problem)
}

// Problem makes an operator Degraded.
type Problem struct{ Reason, Message string }

// Operator is one stand-in.
type Operator struct {
	payload.Operator
	Cluster   *kube.Cluster
	Log       io.Writer
	Defects   Defects
	Extension Extension
	// ShortInertia has it turn Degraded after seconds of trouble, and not minutes.
	ShortInertia bool

	log *log.Logger
	// process is what the operator forgets when its pod is replaced.
	process process
	// written is the last status that this operator wrote.
	written *configv1.ClusterOperatorStatus
	// troubleSince is when each unready pod or node was first seen so.
	troubleSince map[string]time.Time
}

type process struct {
	pod     types.UID
	started time.Time
	// rolling is set if this process began the operand's rollout.
	rolling bool
}

// Run reconciles until ctx ends.
func (o *Operator) Run(ctx context.Context) {
	o.log = log.New(o.Log, "", log.LstdFlags|log.LUTC)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := o.sync(ctx); err != nil {
			o.log.Printf("sync failed: %v", err)
		}
	}, kube.Tick)
}

func (o *Operator) sync(ctx context.Context) error {
	pods := o.Cluster.PodsOf(o.Namespace, o.Deployment)
	i := slices.IndexFunc(pods, kube.PodReady)
	if i < 0 {
		return nil
	}
	release, _ := payload.Find(payload.VersionOf(kube.Image(pods[i].Spec)))
	if o.process.pod != pods[i].UID {
		o.process = process{pod: pods[i].UID, started: time.Now()}
		o.log.Printf("%s %s started", o.Deployment, release.Version)
	}
	if o.written == nil {
		// On a real cluster this process can itself be restarted.
		if co, err := o.Cluster.Config.ClusterOperators().Get(ctx, o.Name, metav1.GetOptions{}); err != nil {
			return err
		} else if len(co.Status.Conditions) > 0 {
			o.written = &co.Status
		}
	}
	operand, err := o.syncOperand(ctx, release)
	if err != nil {
		return err
	}
	done := operand.rolledOut
	problem := o.problem()
	if o.Extension != nil && (done || o.reports(release)) {
		extensionDone, extensionProblem := o.Extension.Sync(ctx, release)
		done = done && extensionDone
		if extensionProblem != nil {
			problem = extensionProblem
		}
	}
	return o.report(ctx, o.status(release, operand, done, problem))
}

func (o *Operator) reports(release payload.Release) bool {
	return o.written != nil && slices.Contains(o.written.Versions, configv1.OperandVersion{Name: "operator", Version: release.Version})
}

func (o *Operator) status(release payload.Release, operand operandState, done bool, problem *Problem) *configv1.ClusterOperatorStatus {
	status := &configv1.ClusterOperatorStatus{RelatedObjects: o.relatedObjects()}
	if o.written != nil {
		status = o.written.DeepCopy()
	}
	upgrading := release != payload.Initial && !o.reports(release)
	blipping := o.Defects.Blip != nil && upgrading && time.Since(o.process.started) < blipLength
	done = done && !blipping
	if done && operand.annotated {
		status.Versions = []configv1.OperandVersion{{Name: "operator", Version: release.Version}}
	} else if done {
		status.Versions = nil
	}

	set := func(kind configv1.ClusterStatusConditionType, value bool, reason, message string) {
		kube.SetCondition(&status.Conditions, kind, value, reason, message)
	}
	if blipping && o.Defects.Blip.Condition == configv1.OperatorDegraded {
		problem = &Problem{o.Defects.Blip.Reason, "a replica is restarting"}
	}
	if blipping && o.Defects.Blip.Condition == configv1.OperatorAvailable {
		set(configv1.OperatorAvailable, false, o.Defects.Blip.Reason, "a replica is restarting")
	} else {
		set(configv1.OperatorAvailable, true, "AsExpected", "")
	}
	switch {
	case o.NeverProgressing || done:
		set(configv1.OperatorProgressing, false, "AsExpected", "")
	case !o.reports(release):
		set(configv1.OperatorProgressing, true, "Upgrading", "Moving to release version "+release.Version)
	default:
		set(configv1.OperatorProgressing, true, "Reconciling", "Waiting for replicas to become available")
	}
	if problem != nil {
		set(configv1.OperatorDegraded, true, problem.Reason, problem.Message)
	} else {
		set(configv1.OperatorDegraded, false, "AsExpected", "")
	}
	if o.Defects.NotUpgradeable != "" {
		set(configv1.OperatorUpgradeable, false, "UnsupportedConfigOverrides_UnsupportedConfigOverridesSet", o.Defects.NotUpgradeable)
	} else {
		set(configv1.OperatorUpgradeable, true, "AsExpected", "")
	}
	return status
}

func (o *Operator) relatedObjects() []configv1.ObjectReference {
	related := []configv1.ObjectReference{{Resource: "namespaces", Name: o.Namespace}}
	if o.Operand != nil && o.Operand.Namespace != o.Namespace {
		related = append(related, configv1.ObjectReference{Resource: "namespaces", Name: o.Operand.Namespace})
	}
	return related
}

func (o *Operator) report(ctx context.Context, status *configv1.ClusterOperatorStatus) error {
	if equality.Semantic.DeepEqual(status, o.written) {
		return nil
	}
	co, err := o.Cluster.Config.ClusterOperators().Get(ctx, o.Name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	co.Status = *status
	if _, err := o.Cluster.Config.ClusterOperators().UpdateStatus(ctx, co, metav1.UpdateOptions{}); err != nil {
		return err
	}
	o.written = status
	o.log.Printf("updated clusteroperator/%s: versions %v, Progressing=%t", o.Name, status.Versions, kube.IsTrue(status.Conditions, configv1.OperatorProgressing))
	return nil
}

// inertia is how long trouble lasts before an operator calls itself Degraded.
// It differs between operators, as on a real cluster, where 2 min is usual.
func (o *Operator) inertia() time.Duration {
	const long = 10 * time.Minute
	if !o.ShortInertia {
		return long
	}
	switch o.Name {
	case "monitoring":
		return 22 * time.Second
	case "image-registry", "machine-api", "dns", "network":
		return long
	}
	return 10 * time.Second
}

func (o *Operator) problem() (problem *Problem) {
	since := map[string]time.Time{}
	lasting := func(key string) bool {
		since[key] = o.troubleSince[key]
		if since[key].IsZero() {
			since[key] = time.Now()
		}
		return time.Since(since[key]) > o.inertia()
	}
	if o.Operand != nil {
		for _, pod := range o.Cluster.PodsOf(o.Operand.Namespace, o.Operand.Name) {
			if pod.Status.Phase == corev1.PodRunning && !kube.PodReady(pod) && lasting(string(pod.UID)) {
				problem = &Problem{"OperandDegraded", fmt.Sprintf("Some replicas of %s are unavailable", o.Operand.Name)}
			}
		}
	}
	for _, node := range o.Cluster.AllNodes() {
		if _, master := node.Labels[kube.RoleLabel("master")]; o.StaticPods && master && !kube.NodeReady(node) && lasting(node.Name) {
			problem = &Problem{"NodeController_MasterNodesReady", fmt.Sprintf("NodeControllerDegraded: The master nodes not ready: node %q not ready", node.Name)}
		}
	}
	o.troubleSince = since
	return problem
}
