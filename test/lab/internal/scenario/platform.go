package scenario

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/record"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

func healthyNoisy(p *Plan, random *rand.Rand) string {
	p.breakOperator("ingress", func(d *operator.Defects) {
		d.Blip = &operator.Blip{Condition: configv1.OperatorAvailable, Reason: "IngressUnavailable"}
	})
	p.breakOperator("image-registry", func(d *operator.Defects) {
		d.Blip = &operator.Blip{Condition: configv1.OperatorDegraded, Reason: "ProgressDeadlineExceeded"}
	})
	slow := newApp(random, 2)
	slow.budgets = []int32{1}
	p.doom(slow.name, kubelet.Fate{StartsAfter: between(random, 2*time.Second, 3*time.Second)}, afterFirst(2))
	crashing := newApp(random, 1)
	crashing.unready = 1
	p.doom(crashing.name, kubelet.Fate{ExitCode: 1, LastWords: "cannot reach the database"}, always)
	p.plant(slow, crashing)
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		longAgo := time.Now().Add(-40 * time.Minute)
		node := corev1.ObjectReference{Kind: "Node", Name: p.victim}
		lab.Event(ctx, node, corev1.EventTypeWarning, "FailedToDrain", "failed to drain node: "+p.victim+" after 1 hour", longAgo)
		router := corev1.ObjectReference{Kind: "Pod", Namespace: "openshift-ingress", Name: "router-default-" + suffix(random)}
		lab.Event(ctx, router, corev1.EventTypeWarning, "Unhealthy", "Readiness probe failed: connect: no route to host", longAgo)
		return nil
	})
	return ""
}

func payloadUnsigned(p *Plan, _ *rand.Rand) string {
	p.CVO.Unsigned = true
	p.expectRefusal()
	return "version"
}

func payloadPullFails(p *Plan, random *rand.Rand) string {
	failure := pick(random, "received unexpected HTTP status: 500 Internal Server Error", "unauthorized: authentication required", "TLS handshake timeout")
	p.doom(payload.RetrievalApp, kubelet.Fate{PullError: failure}, always)
	p.expectRefusal()
	p.Short.Retrieval = true
	return "version-"
}

func notUpgradeable(p *Plan, random *rand.Rand) string {
	name := pick(random, "etcd", "kube-apiserver", "network", "ingress")
	p.Target = payload.Minor
	p.expectRefusal()
	p.breakOperator(name, func(d *operator.Defects) {
		d.NotUpgradeable = "setting unsupportedConfigOverrides puts the cluster in an unsupported state"
	})
	return name
}

func adminGate(p *Plan, _ *rand.Rand) string {
	p.Target = payload.Minor
	p.CVO.Gated = true
	p.expectRefusal()
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		if err := errors.Join(lab.configMap(ctx, "openshift-config", "admin-acks", nil), lab.configMap(ctx, "openshift-config-managed", "admin-gates", map[string]string{
			"ack-4.20-api-removals-in-4.21": "4.21 removes several APIs that workloads may still use.",
			"ack-4.21-api-removals-in-4.22": "4.22 removes several more.",
		})); err != nil {
			return err
		}
		return lab.awaitVersion(ctx, func(cv *configv1.ClusterVersion) bool {
			return kube.FindCondition(cv.Status.Conditions, configv1.OperatorUpgradeable) != nil
		})
	})
	return "version"
}

func (l *Lab) awaitVersion(ctx context.Context, reached func(*configv1.ClusterVersion) bool) error {
	return kube.Until(ctx, func() error {
		cv, err := l.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
		if err == nil && !reached(cv) {
			return errNotYet
		}
		return err
	})
}

// platformNoise begins with the upgrade, in a namespace that none of the lab's operators has.
func platformNoise(p *Plan, _ *rand.Rand) string {
	const namespace, name = "openshift-insights", "gatherer"
	p.doom(name, kubelet.Fate{ExitCode: 3, LastWords: "cannot parse the new config"}, always)
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		go func() {
			if lab.awaitVersion(ctx, func(cv *configv1.ClusterVersion) bool { return len(cv.Status.History) > 1 }) != nil {
				return
			}
			_, _ = lab.AppsV1().DaemonSets(namespace).Create(ctx, &appsv1.DaemonSet{
				ObjectMeta: metav1.ObjectMeta{Name: name},
				Spec:       appsv1.DaemonSetSpec{Selector: kube.Selector(name), Template: kube.PodTemplate(name, payload.ComponentImage(name, "2.0"), "worker")},
			}, metav1.CreateOptions{})
			// The usual filter would let only 25 through.
			broadcaster := record.NewBroadcaster(record.WithContext(ctx), record.WithCorrelatorOptions(record.CorrelatorOptions{BurstSize: 1000}))
			broadcaster.StartRecordingToSink(&typedcorev1.EventSinkImpl{Interface: lab.CoreV1().Events("")})
			events := broadcaster.NewRecorder(scheme.Scheme, corev1.EventSource{Component: "uploader"})
			wait.UntilWithContext(ctx, func(context.Context) {
				events.Event(&corev1.ObjectReference{Kind: "ConfigMap", Namespace: namespace, Name: "uploads"}, corev1.EventTypeWarning, "ConfigMapUpdateFailed", "the object has been modified")
			}, 2*kube.Tick)
		}()
		return lab.EnsureNamespace(ctx, namespace)
	})
	return name
}

func operatorCrashloop(p *Plan, random *rand.Rand) string {
	victim := payload.Named(pick(random, "machine-api", "ingress", "monitoring", "image-registry", "dns", "network"))
	p.doom(victim.Deployment, pick(random,
		kubelet.Fate{ExitCode: 2, LastWords: "panic: runtime error: invalid memory address or nil pointer dereference"},
		kubelet.Fate{ExitCode: 255, LastWords: "F1225 unable to load the serving certificate: no such file or directory"},
	), upgraded)
	p.expectStuckOperator(victim.Name)
	return victim.Deployment
}

func nodeNotReturning(p *Plan, random *rand.Rand) string {
	p.Kubelet.DeadNode = pick(random, p.Masters...)
	p.expectStall()
	p.Short.Inertia = true
	return p.Kubelet.DeadNode
}

func strayCordon(p *Plan, random *rand.Rand) string {
	node := pick(random, p.Workers...)
	p.Plants = append(p.Plants, patchNodes(`{"spec":{"unschedulable":true}}`, node))
	p.expectStall()
	return node
}

func poolPaused(p *Plan, _ *rand.Rand) string {
	p.Plants = append(p.Plants, patchWorkerPool(`{"spec":{"paused":true}}`))
	return "worker"
}

func ungracefulAPIServer(p *Plan, random *rand.Rand) string {
	p.APIOutage = between(random, 6*time.Second, 7*time.Second)
	p.expectOutage("kube-api")
	return "kube-api"
}

func patchWorkerPool(patch string) Plant {
	return func(ctx context.Context, lab *Lab) error {
		_, err := lab.Machine.MachineConfigPools().Patch(ctx, "worker", types.MergePatchType, []byte(patch), metav1.PatchOptions{})
		return err
	}
}

func patchNodes(patch string, nodes ...string) Plant {
	return func(ctx context.Context, lab *Lab) error {
		for _, node := range nodes {
			if _, err := lab.CoreV1().Nodes().Patch(ctx, node, types.MergePatchType, []byte(patch), metav1.PatchOptions{}); err != nil {
				return err
			}
		}
		return nil
	}
}
