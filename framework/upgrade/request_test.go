package upgrade

import (
	"context"
	"io"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	configfake "github.com/openshift/client-go/config/clientset/versioned/fake"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubefake "k8s.io/client-go/kubernetes/fake"

	"github.com/upgradecheck/upgradecheck/framework/cluster"
	"github.com/upgradecheck/upgradecheck/framework/recording"
)

const (
	oldImage = "example.com/release@sha256:old"
	newImage = "example.com/release@sha256:new"
	gateText = "Kubernetes 1.34 removes several APIs."
)

// fakeCluster is at 4.20.0, with one admin gate. The tests play its cluster-version operator.
type fakeCluster struct {
	*cluster.Cluster
	t *testing.T
}

func newFakeCluster(t *testing.T) fakeCluster {
	t.Helper()
	cv := &configv1.ClusterVersion{ObjectMeta: metav1.ObjectMeta{Name: "version"}}
	cv.Status.Desired = configv1.Release{Version: "4.20.0", Image: oldImage}
	cv.Status.History = []configv1.UpdateHistory{{State: configv1.CompletedUpdate, Version: "4.20.0"}}
	cv.Status.ConditionalUpdates = []configv1.ConditionalUpdate{{Release: configv1.Release{Version: "4.20.9", Image: "example.com/risky"}}}
	gates := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: gatesNamespace, Name: "admin-gates"},
		Data:       map[string]string{"ack-4.20-apis": gateText},
	}
	acks := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: acksNamespace, Name: "admin-acks"}}
	return fakeCluster{t: t, Cluster: &cluster.Cluster{
		Config:     configfake.NewSimpleClientset(cv).ConfigV1(),
		Kubernetes: kubefake.NewClientset(gates, acks),
	}}
}

func (c fakeCluster) version() *configv1.ClusterVersion {
	cv, err := c.Config.ClusterVersions().Get(c.t.Context(), "version", metav1.GetOptions{})
	if err != nil {
		c.t.Fatal(err)
	}
	return cv
}

func (c fakeCluster) change(edit func(*configv1.ClusterVersion)) {
	cv := c.version()
	edit(cv)
	if _, err := c.Config.ClusterVersions().Update(c.t.Context(), cv, metav1.UpdateOptions{}); err != nil {
		c.t.Fatal(err)
	}
}

func (c fakeCluster) request(image string) *Request {
	request, err := Prepare(c.t.Context(), c.Cluster, Target{Image: image})
	if err != nil {
		c.t.Fatal(err)
	}
	if err := request.Send(c.t.Context(), recording.NewWriter(io.Discard)); err != nil {
		c.t.Fatal(err)
	}
	return request
}

func answers(status configv1.ConditionStatus, message string) func(*configv1.ClusterVersion) {
	return func(cv *configv1.ClusterVersion) {
		cv.Status.Conditions = []configv1.ClusterOperatorStatusCondition{{Type: "ReleaseAccepted", Status: status, Message: message}}
	}
}

func TestARequestIsCalledWithdrawnOnlyWhenTheOperatorHasReadThat(t *testing.T) {
	silent := func(*configv1.ClusterVersion) {}
	refuses := answers(configv1.ConditionFalse, "Retrieving payload failed image="+newImage)
	begins := func(cv *configv1.ClusterVersion) { cv.Status.Desired.Image = newImage }
	replaces := func(cv *configv1.ClusterVersion) { cv.Spec.DesiredUpdate.Image = "example.com/other" }
	for name, c := range map[string]struct {
		before, after func(*configv1.ClusterVersion)
		want          Standing
		staysInSpec   bool
	}{
		"the refusal goes":       {refuses, answers(configv1.ConditionTrue, "Payload loaded image="+oldImage), Withdrawn, false},
		"the refusal stays":      {refuses, silent, Unconfirmed, false},
		"no answer yet":          {silent, silent, Unconfirmed, false},
		"a retry loads it":       {refuses, answers(configv1.ConditionTrue, "Payload loaded image="+newImage), AcceptedAnyway, false},
		"a retry begins it":      {refuses, begins, AcceptedAnyway, false},
		"it has been accepted":   {begins, silent, Accepted, true},
		"someone else's request": {replaces, silent, Replaced, true},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				fake := newFakeCluster(t)
				request := fake.request(newImage)
				fake.change(c.before)
				var withdrawing sync.WaitGroup
				withdrawing.Go(func() {
					if got, err := request.Withdraw(context.Background(), recording.NewWriter(io.Discard)); got != c.want || err != nil {
						t.Errorf("got standing %d, %v; want %d", got, err, c.want)
					}
				})
				synctest.Wait()
				fake.change(c.after)
				withdrawing.Wait()
				if update := fake.version().Spec.DesiredUpdate; (update != nil) != c.staysInSpec {
					t.Errorf("spec.desiredUpdate is %+v", update)
				}
			})
		})
	}
}

func TestAPatchUpdateThatIsGivenAsAnImageHasNoGate(t *testing.T) {
	fake := newFakeCluster(t)
	request := fake.request("example.com/risky")
	if gates, err := request.PendingGates(t.Context(), fake.Cluster); len(gates) > 0 || err != nil {
		t.Errorf("got %v, %v", gates, err)
	}
}

func TestAnImageOfUnknownVersionNeedsAGateOnlyIfItIsRefusedOverIt(t *testing.T) {
	for name, c := range map[string]struct {
		answer func(*configv1.ClusterVersion)
		want   bool
	}{
		"refused over the gate": {answers(configv1.ConditionFalse, "Preconditions failed image="+newImage+": "+gateText), true},
		"refused otherwise":     {answers(configv1.ConditionFalse, "Retrieving payload failed image="+newImage), false},
		"an earlier refusal":    {answers(configv1.ConditionFalse, "Preconditions failed image=example.com/other: "+gateText), false},
		"accepted":              {func(cv *configv1.ClusterVersion) { cv.Status.Desired.Image = newImage }, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				fake := newFakeCluster(t)
				request := fake.request(newImage)
				gates, err := request.PendingGates(t.Context(), fake.Cluster)
				if len(gates) != 1 || err != nil || request.KnowsVersion() {
					t.Fatalf("got %v, %v", gates, err)
				}
				fake.change(c.answer)
				if got := request.RefusedOver(t.Context(), gates, time.Minute); got != c.want {
					t.Errorf("got %t", got)
				}
			})
		})
	}
}
