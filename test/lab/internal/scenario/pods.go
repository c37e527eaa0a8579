package scenario

import (
	"context"
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kubelet"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

func imageMissing(p *Plan, random *rand.Rand) string {
	victim := payload.Named(pick(random, "machine-api", "ingress", "monitoring", "image-registry"))
	p.doom(victim.Deployment, kubelet.Fate{PullError: "manifest unknown"}, upgraded)
	p.expectStuckOperator(victim.Name)
	return victim.Deployment
}

// quotaUsedUp lowers a quota after the pods that it counts were made.
func quotaUsedUp(p *Plan, random *rand.Rand) string {
	a := plantProtectedPair(p, random)
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: a.name + "-quota"}}
	quota.Spec.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		_, err := lab.CoreV1().ResourceQuotas(a.namespace).Create(ctx, quota, metav1.CreateOptions{})
		return err
	})
	return a.name
}

// podSecurity raises a namespace's level after its pods were admitted.
func podSecurity(p *Plan, random *rand.Rand) string {
	a := plantProtectedPair(p, random)
	restricted := []byte(`{"metadata":{"labels":{"pod-security.kubernetes.io/enforce":"restricted"}}}`)
	p.Plants = append(p.Plants, func(ctx context.Context, lab *Lab) error {
		_, err := lab.CoreV1().Namespaces().Patch(ctx, a.namespace, types.MergePatchType, restricted, metav1.PatchOptions{})
		return err
	})
	return a.name
}

// plantProtectedPair is an app whose second pod cannot be evicted until the first has been replaced.
func plantProtectedPair(p *Plan, random *rand.Rand) app {
	a := newApp(random, 2)
	a.budgets = []int32{1}
	p.plant(a)
	p.expectBlockedDrain()
	return a
}
