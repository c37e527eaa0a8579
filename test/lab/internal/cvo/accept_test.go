package cvo

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

func TestARequestThatIsWithdrawnDuringRetrievalIsAcceptedAllTheSame(t *testing.T) {
	retrieval := &corev1.Pod{}
	retrieval.Name = "version-retrieval"
	client := fake.NewClientset()
	client.PrependReactor("*", "pods", func(clienttesting.Action) (bool, runtime.Object, error) { return true, retrieval, nil })
	o := &operator{Settings: Settings{Image: payload.Initial.Image()}, clients: &kube.Clients{Interface: client}}
	cv := &configv1.ClusterVersion{}
	begin(cv, payload.Initial, true)

	cv.Generation = 2
	cv.Spec.DesiredUpdate = &configv1.Update{Image: payload.Patch.Image()}
	o.consider(t.Context(), cv)
	cv.Generation = 3
	cv.Spec.DesiredUpdate = nil
	o.consider(t.Context(), cv)
	if cv.Status.Desired.Version != payload.Initial.Version {
		t.Fatalf("accepted %s before it was retrieved", cv.Status.Desired.Version)
	}

	retrieval.Status.Phase = corev1.PodSucceeded
	o.consider(t.Context(), cv)
	if cv.Status.Desired.Version != payload.Patch.Version {
		t.Fatalf("after the retrieval it wants %s", cv.Status.Desired.Version)
	}
	o.consider(t.Context(), cv)
	if cv.Status.Desired.Version != payload.Initial.Version {
		t.Errorf("it does not turn back, and wants %s", cv.Status.Desired.Version)
	}
}
