package scenario

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/cvo"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/machineconfig"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/operator"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

var errNotYet = errors.New("not yet")

// leaseLost cuts the CVO off until it has given up and an upgrade has been requested.
func leaseLost(p *Plan, _ *rand.Rand) string {
	p.Short.CVOLease = true
	p.tighten("budgets: {acknowledgement: {warn: 5s}}")
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		restore := lab.CVORoute.Cut(false)
		go func() {
			defer restore()
			_ = kube.Until(ctx, func() error {
				restarted := slices.ContainsFunc(lab.PodsOf(payload.CVONamespace, payload.CVOName), func(pod *corev1.Pod) bool {
					return len(pod.Status.ContainerStatuses) > 0 && pod.Status.ContainerStatuses[0].RestartCount > 0
				})
				if !restarted {
					return errNotYet
				}
				cv, err := lab.Config.ClusterVersions().Get(ctx, "version", metav1.GetOptions{})
				if err == nil && cv.Spec.DesiredUpdate == nil {
					return errNotYet
				}
				return err
			})
		}()
		return nil
	})
	return "version"
}

func fragileCVO(p *Plan, _ *rand.Rand) string {
	p.CVO.Fragile = true
	p.UnderFaults = append(p.UnderFaults, func() {
		p.expectRefusal()
		p.expectStall()
		p.tighten("budgets: {recovery: 15s, allowances: {reconnect: 30s}}")
	})
	return "version"
}

func versionNotReported(p *Plan, _ *rand.Rand) string {
	const name = "openshift-controller-manager"
	p.CVO.Wording = cvo.Wording45
	p.breakOperator(name, func(d *operator.Defects) { d.LosesAnnotation = true })
	p.expectStuckOperator(name)
	return name
}

func staleStatus(p *Plan, _ *rand.Rand) string {
	p.CVO.Wording = cvo.Wording48
	p.breakOperator("dns", func(d *operator.Defects) { d.DoesNotWatch = true })
	p.expectStuckOperator("dns")
	return "dns"
}

// slowPredecessor makes an early operand's pods slow to start. Monitoring is
// within its budget, but is the last of its run level, after the CVO's deadline.
func slowPredecessor(p *Plan, random *rand.Rand) string {
	const name = "machine-api"
	p.expectSlowOperator(name)
	p.CVO.Wording = cvo.Wording45
	p.doom(payload.Named(name).Operand.Name, kubelet.Fate{StartsAfter: between(random, 12*time.Second, 13*time.Second)}, func(pod *corev1.Pod) bool {
		return upgraded(pod) && !p.Lab.cordoned("master")
	})
	p.doom(payload.Named("monitoring").Operand.Name, kubelet.Fate{StartsAfter: time.Second, Await: p.onlyMonitoringLeft}, upgraded)
	return name
}

// controllerManagerDown kills it just as the monitoring operator starts to roll its operand.
func controllerManagerDown(p *Plan, _ *rand.Rand) string {
	p.CVO.Wording = cvo.Wording45
	monitoring := payload.Named("monitoring")
	p.expectStuckOperator(monitoring.Name)
	p.Short.ControllerManagerLease = true
	p.Kubelet.Fates = append(p.Kubelet.Fates, func(pod *corev1.Pod) *kubelet.Fate {
		if pod.Labels[kube.AppLabel] != monitoring.Deployment || !upgraded(pod) {
			return nil
		}
		// Monitoring's own pod waits for the rest of its run level, so that it alone is blamed.
		return &kubelet.Fate{Await: func() bool {
			if !p.onlyMonitoringLeft() {
				return false
			}
			p.Lab.ControlPlane.StopControllerManager()
			return true
		}}
	})
	return "kube-controller-manager"
}

// drainBlockedNetwork hits the pods that replace evicted ones, until a drain has been given up as failed.
func drainBlockedNetwork(p *Plan, _ *rand.Rand) string {
	p.expectBlockedDrain()
	p.Short.Inertia = true
	over := false
	for _, name := range []string{"ingress", "image-registry", "monitoring"} {
		p.doom(payload.Named(name).Operand.Name, kubelet.Fate{Misaddressed: true}, func(*corev1.Pod) bool {
			begun, failed := p.Lab.workerDrains()
			over = over || failed
			return begun && !over
		})
	}
	// In the incident the control plane was still updating. Requiring the worker
	// pool keeps ClusterVersion from completing first, however fast the lab is.
	p.Plants = append(p.Plants, patchWorkerPool(fmt.Sprintf(`{"metadata":{"labels":{%q:""}}}`, machineconfig.RequiredLabel)))
	return payload.Named("ingress").Operand.Name
}

func (l *Lab) cordoned(role string) bool {
	return slices.ContainsFunc(l.AllNodes(), func(node *corev1.Node) bool {
		_, member := node.Labels[kube.RoleLabel(role)]
		return member && node.Spec.Unschedulable
	})
}

// workerDrains says whether the first has begun, and whether one is marked as failed.
func (l *Lab) workerDrains() (begun, failed bool) {
	initial := machineconfig.Annotations("worker")[machineconfig.DesiredConfig]
	for _, node := range l.AllNodes() {
		if _, worker := node.Labels[kube.RoleLabel("worker")]; worker {
			begun = begun || node.Annotations[machineconfig.DesiredConfig] != initial
			failed = failed || node.Annotations[machineconfig.State] == "Degraded"
		}
	}
	return begun, failed
}

// onlyMonitoringLeft says whether the rest of its run level has left the installed version.
func (p *Plan) onlyMonitoringLeft() bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for _, name := range []string{"image-registry", "ingress", "openshift-controller-manager"} {
		co, err := p.Lab.Config.ClusterOperators().Get(ctx, name, metav1.GetOptions{})
		if err != nil || (len(co.Status.Versions) > 0 && co.Status.Versions[0].Version == payload.Initial.Version) {
			return false
		}
	}
	return true
}
