package operator

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/upgradecheck/upgradecheck/test/lab/internal/kube"
	"github.com/upgradecheck/upgradecheck/test/lab/internal/payload"
)

// versionAnnotation on its operand is where an operator reads the version that it reports.
const versionAnnotation = "release.openshift.io/version"

type operandState struct{ current, rolledOut, annotated bool }

func (o *Operator) syncOperand(ctx context.Context, release payload.Release) (operandState, error) {
	if o.Operand == nil {
		return operandState{current: true, rolledOut: true, annotated: true}, nil
	}
	if o.Defects.DoesNotWatch && o.process.rolling && release != payload.Initial {
		return operandState{}, nil
	}
	if state := o.observeOperand(release); state.current {
		return state, nil
	}
	if err := o.applyOperand(ctx, release); err != nil {
		return operandState{}, err
	}
	if !o.process.rolling {
		o.log.Printf("rolling %s/%s to %s", o.Operand.Namespace, o.Operand.Name, release.Version)
	}
	o.process.rolling = true
	return operandState{}, nil
}

func (o *Operator) observeOperand(release payload.Release) operandState {
	image := payload.ComponentImage(o.Operand.Name, release.Version)
	if d, err := o.Cluster.Deployments.Deployments(o.Operand.Namespace).Get(o.Operand.Name); err == nil {
		want := *d.Spec.Replicas
		s := d.Status
		return operandState{
			current:   kube.Image(d.Spec.Template.Spec) == image,
			rolledOut: s.ObservedGeneration == d.Generation && s.Replicas == want && s.UpdatedReplicas == want && s.AvailableReplicas == want,
			annotated: d.Annotations[versionAnnotation] == release.Version,
		}
	}
	if d, err := o.Cluster.DaemonSets.DaemonSets(o.Operand.Namespace).Get(o.Operand.Name); err == nil {
		want := d.Status.DesiredNumberScheduled
		s := d.Status
		return operandState{
			current:   kube.Image(d.Spec.Template.Spec) == image,
			rolledOut: s.ObservedGeneration == d.Generation && want > 0 && s.UpdatedNumberScheduled == want && s.NumberAvailable == want,
			annotated: d.Annotations[versionAnnotation] == release.Version,
		}
	}
	return operandState{}
}

func (o *Operator) applyOperand(ctx context.Context, release payload.Release) error {
	operand := o.Operand
	meta := metav1.ObjectMeta{Namespace: operand.Namespace, Name: operand.Name, Annotations: map[string]string{versionAnnotation: release.Version}}
	if o.Defects.LosesAnnotation && release != payload.Initial {
		meta.Annotations = nil
	}
	template := kube.PodTemplate(operand.Name, payload.ComponentImage(operand.Name, release.Version), operand.Role)
	o.Cluster.Real.Adapt(&template.Spec)
	if err := o.Cluster.EnsureNamespace(ctx, operand.Namespace); err != nil {
		return err
	}
	if operand.Budget {
		budget := kube.Budget(operand.Namespace, operand.Name, operand.Name, operand.Replicas-1)
		if _, err := o.Cluster.PolicyV1().PodDisruptionBudgets(operand.Namespace).Create(ctx, budget, metav1.CreateOptions{}); kube.IgnoreExists(err) != nil {
			return err
		}
	}
	if operand.Replicas > 0 {
		deployment := kube.Deployment(operand.Namespace, operand.Name, operand.Replicas, template)
		deployment.ObjectMeta = meta
		if o.Defects.Recreates {
			deployment.Spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
		}
		return o.Cluster.ApplyDeployment(ctx, deployment)
	}
	daemonSet := &appsv1.DaemonSet{ObjectMeta: meta, Spec: appsv1.DaemonSetSpec{
		Selector: kube.Selector(operand.Name), Template: template,
		UpdateStrategy: appsv1.DaemonSetUpdateStrategy{RollingUpdate: &appsv1.RollingUpdateDaemonSet{MaxUnavailable: new(intstr.FromString("50%"))}},
	}}
	client := o.Cluster.AppsV1().DaemonSets(operand.Namespace)
	_, err := client.Update(ctx, daemonSet, metav1.UpdateOptions{})
	if apierrors.IsNotFound(err) {
		_, err = client.Create(ctx, daemonSet, metav1.CreateOptions{})
	}
	return err
}
