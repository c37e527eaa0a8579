// Package cvo stands in for the cluster-version operator. It runs as a process
// of its own, elects itself on the real Lease, and writes ClusterVersion's
// status in the real operator's order. Unlike the real one it polls, and its
// payload is a table instead of manifests.
package cvo

import (
	"cmp"
	"context"
	"encoding/json"
	"log"
	"os"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// retryPeriod is really 26 s.
const retryPeriod = time.Second

// Wording is the generation of messages that the operator writes.
type Wording string

// The wordings that the incidents need, beside today's, which is the zero value.
const (
	// Wording45 fails an upgrade that runs late, naming whoever it waits on then.
	Wording45 Wording = "4.5"
	// Wording48 never fails an operator that is merely not done.
	Wording48 Wording = "4.8"
)

// Defects are what scenarios change.
type Defects struct {
	// Unsigned leaves every update without a signature.
	Unsigned bool
	Wording  Wording
	// Fragile never refreshes its status after taking over a lease that was not released.
	Fragile bool
	// ConfigMapLock keeps the lock as releases before 4.11 do.
	ConfigMapLock bool
	// Gated reads the admin gates.
	Gated bool
}

// Settings are passed to the process as JSON.
type Settings struct {
	Kubeconfig string
	Node       string
	// Image is the release that this process is part of.
	Image   string
	Defects Defects
	Shape   payload.Shape
	Real    *kube.Real
	// LongLease is the real operator's. Otherwise the lease is 10 s, so that a successor need not wait for minutes.
	LongLease bool
	// ShortRetrieval gives a download up after seconds, and not minutes.
	ShortRetrieval bool
}

func (s Settings) lease() (duration, renewDeadline time.Duration) {
	if s.LongLease {
		return 137 * time.Second, 107 * time.Second
	}
	return 10 * time.Second, 8 * time.Second
}

func (s Settings) retrievalTimeout() time.Duration {
	if s.ShortRetrieval {
		return 12 * time.Second
	}
	return 4 * time.Minute
}

// Deployment runs the operator of a release with these settings.
func (s Settings) Deployment(release payload.Release) *appsv1.Deployment {
	deployment := s.Shape.CVODeployment(release)
	s.Image = release.Image()
	s.Node = ""
	s.Real.Adapt(&deployment.Spec.Template.Spec, "lab", "pod", "cvo", s.String())
	return deployment
}

func (s Settings) String() string {
	text, _ := json.Marshal(s) // strings, numbers and booleans always encode
	return string(text)
}

type operator struct {
	Settings
	clients *kube.Clients

	restarted bool // whether the first pass is behind us
	wrote     time.Time
	request   request
	applying  application
}

// Run leads until ctx ends or the lease is lost. Like the real operator it
// releases the lease if it can, and exits cleanly either way.
func Run(ctx context.Context, settings Settings) error {
	clients, err := kube.Connect(settings.Kubeconfig)
	if err != nil {
		return err
	}
	clients.Real = settings.Real
	settings.Node = cmp.Or(settings.Node, os.Getenv(kube.NodeVariable))
	lock, err := newLock(clients.REST, settings)
	if err != nil {
		return err
	}
	leaseDuration, renewDeadline := settings.lease()
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock:          lock,
		LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: retryPeriod,
		ReleaseOnCancel: true,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(ctx context.Context) {
				if settings.Defects.Fragile && lock.inherited.Load() {
					return
				}
				o := &operator{Settings: settings, clients: clients}
				o.run(ctx)
			},
			OnStoppedLeading: func() { log.Print("Stopped leading; shutting down.") },
		},
	})
	if err != nil {
		return err
	}
	elector.Run(ctx)
	return nil
}

// run polls less often once nothing has changed for a while, since polling is much of what an idle lab costs.
func (o *operator) run(ctx context.Context) {
	o.wrote = time.Now()
	for ctx.Err() == nil {
		if err := o.sync(ctx); err != nil && ctx.Err() == nil {
			log.Printf("Error handling openshift-cluster-version/version: %v", err)
		}
		if time.Since(o.wrote) < 3*time.Second {
			kube.Sleep(ctx, 2*kube.Tick)
		} else {
			kube.Sleep(ctx, time.Second)
		}
	}
}

func (o *operator) sync(ctx context.Context) error {
	have, err := o.clients.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
	if err != nil {
		return err
	}
	list, err := o.clients.Config.ClusterOperators().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	cv := have.DeepCopy()
	if o.restarted {
		gate, gateErr := o.pendingGate(ctx, cv)
		if gateErr != nil {
			return gateErr
		}
		setUpgradeable(cv, list.Items, gate)
		o.consider(ctx, cv)
		err = o.apply(ctx, cv, list.Items)
	} else {
		o.resume(cv)
	}
	if !equality.Semantic.DeepEqual(have.Status, cv.Status) {
		if _, err := o.clients.Config.ClusterVersions().UpdateStatus(ctx, cv, metav1.UpdateOptions{}); err != nil {
			return err
		}
		o.wrote = time.Now()
	}
	o.restarted = true
	return err
}

// resume is a new process's first write. It advances observedGeneration before
// looking at any request, and makes progress go backwards.
func (o *operator) resume(cv *configv1.ClusterVersion) {
	cv.Status.ObservedGeneration = cv.Generation
	if len(cv.Status.History) == 0 {
		own, _ := payload.Find(o.Image)
		begin(cv, own, false)
		kube.SetCondition(&cv.Status.Conditions, configv1.OperatorAvailable, false, "", "")
		kube.SetCondition(&cv.Status.Conditions, configv1.RetrievedUpdates, false, "NoChannel", "The update channel has not been configured.")
	}
	if cv.Status.History[0].State != configv1.PartialUpdate {
		return
	}
	setProgress(cv, "", "Working towards "+cv.Status.Desired.Version)
	if update := cv.Spec.DesiredUpdate; update != nil && update.Force {
		// After a forced handover the real operator often cancels its own first pass.
		kube.SetCondition(&cv.Status.Conditions, failing, true, "UpdatePayloadFailed",
			`Could not update deployment "openshift-cluster-version/cluster-version-operator" (1 of 14)`)
	}
}
