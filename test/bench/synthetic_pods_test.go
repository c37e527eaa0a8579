//go:build linux

package bench

import (
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

// pods are each replaced when their node drains, and churn-1 times before that.
func (s *synthetic) pods() {
	for i := s.daemonSets * nodeCount; i < nodeCount*podsPerNode; i++ {
		app, node, born := i/podsPerApp, i%nodeCount, time.Duration(0)
		for generation := range s.churn {
			dies := drainOf(node)*time.Duration(generation+1)/time.Duration(s.churn) + time.Duration(i/nodeCount)*time.Second
			if i == nodeCount*podsPerNode-1 && generation == s.churn-1 {
				s.life(app, i, generation, node, born, length)
				break
			}
			s.life(app, i, generation, node, born, dies)
			if born = dies; generation == s.churn-1 {
				s.life(app, i, s.churn, node-nodeBatch, born, length)
			}
		}
	}
	s.at(0, func() {
		app := nodeCount*podsPerNode/podsPerApp - 1
		budget := &policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: namespaceOf(app), Name: "all"}}
		budget.Spec.Selector, budget.Spec.MaxUnavailable = &metav1.LabelSelector{MatchLabels: map[string]string{"app": fmt.Sprint("app-", app)}}, new(intstr.FromInt32(0))
		budget.Status.ExpectedPods, budget.Status.DesiredHealthy, budget.Status.CurrentHealthy = podsPerApp, podsPerApp, podsPerApp
		s.put(recording.TypeAdded, "PodDisruptionBudget", budget)
	})
}

// A tenth of the applications are the platform's.
func namespaceOf(app int) string {
	if app%10 == 0 {
		return fmt.Sprint("openshift-", app/10%operatorCount)
	}
	return fmt.Sprint("team-", app/10)
}

// life has the versions that a kubelet makes of a pod, a failed probe as it starts, and its Deployment's news of it.
func (s *synthetic) life(app, serial, generation, node int, born, dies time.Duration) {
	workload, namespace := fmt.Sprint("app-", app), namespaceOf(app)
	name := fmt.Sprintf("%s-%d-%d", workload, serial, generation)
	version := func(at time.Duration, change recording.Type, stage int) {
		s.at(at, func() {
			p := s.pod.DeepCopy()
			p.Namespace, p.Name, p.GenerateName, p.UID, p.CreationTimestamp.Time = namespace, name, workload+"-", types.UID(name), epoch.Add(born)
			p.Labels, p.OwnerReferences = labels.Merge(p.Labels, labels.Set{"app": workload, "pod-template-hash": "h"}), []metav1.OwnerReference{{Kind: "ReplicaSet", Name: workload + "-h", Controller: new(true)}}
			// Those of the first batch go to new nodes, as in a surge.
			p.Spec.NodeName, p.Status.Phase, p.Status.Conditions = fmt.Sprint("node-", node), corev1.PodRunning, []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			switch stage {
			case 0:
				p.Spec.NodeName = ""
				fallthrough
			case 1:
				p.Status = corev1.PodStatus{Phase: corev1.PodPending}
			case 2:
				p.Status.Conditions[0].Status = corev1.ConditionFalse
			case 4:
				p.DeletionTimestamp = &metav1.Time{Time: epoch.Add(dies)}
			}
			s.put(change, "Pod", p)
		})
	}
	deployment := func(at time.Duration, available int32) {
		s.at(at, func() {
			s.put(recording.TypeModified, "Deployment", &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: workload},
				Spec: appsv1.DeploymentSpec{Replicas: new(int32(podsPerApp))}, Status: appsv1.DeploymentStatus{Replicas: podsPerApp, UpdatedReplicas: podsPerApp, AvailableReplicas: available}})
		})
	}
	if born == 0 {
		version(0, recording.TypeAdded, 3)
	} else {
		version(born, recording.TypeAdded, 0)
		version(born+10*time.Millisecond, recording.TypeModified, 1)
		version(born+3*time.Second, recording.TypeModified, 2)
		version(born+5*time.Second, recording.TypeModified, 3)
		deployment(born, podsPerApp-1)
		deployment(born+5*time.Second, podsPerApp)
		s.at(born+4*time.Second, func() {
			s.put(recording.TypeAdded, "Event", &corev1.Event{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name + ".1"}, Type: corev1.EventTypeWarning, Reason: "Unhealthy", Count: 1,
				InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: namespace, Name: name}, Message: "Readiness probe failed: connect: connection refused"})
		})
	}
	if dies < length {
		version(dies, recording.TypeModified, 4)
		version(dies+2*time.Second, recording.TypeDeleted, 4)
	}
}

// daemonSet is rolled out in the turn of its operator. Each of its pods then restarts with its node.
func (s *synthetic) daemonSet(set int) {
	workload := fmt.Sprint("daemon-", set)
	for node := range nodeCount {
		version := func(at time.Duration, change recording.Type, born time.Duration, ready corev1.ConditionStatus, restarts int32) {
			s.at(at, func() {
				p := s.pod.DeepCopy()
				p.Namespace = fmt.Sprint("openshift-", set)
				p.GenerateName = workload + "-"
				p.Name = fmt.Sprintf("%s-%d-%d", workload, node, born/time.Second)
				p.CreationTimestamp.Time = epoch.Add(born)
				p.Labels = labels.Set{"app": workload}
				p.OwnerReferences = []metav1.OwnerReference{{Kind: "DaemonSet", Name: workload, Controller: new(true)}}
				p.Spec.NodeName = fmt.Sprint("node-", node)
				p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready}}
				p.Status.ContainerStatuses[0].RestartCount = restarts
				s.put(change, "Pod", p)
			})
		}
		replaced := turn*time.Duration(set+1) + turn*time.Duration(node)/nodeCount
		version(0, recording.TypeAdded, 0, corev1.ConditionTrue, 0)
		version(replaced, recording.TypeDeleted, 0, corev1.ConditionTrue, 0)
		version(replaced, recording.TypeAdded, replaced, corev1.ConditionFalse, 0)
		version(replaced+5*time.Second, recording.TypeModified, replaced, corev1.ConditionTrue, 0)
		if node < nodeCount-1 {
			version(drainOf(node)+time.Minute, recording.TypeModified, replaced, corev1.ConditionFalse, 0)
			version(drainOf(node)+170*time.Second, recording.TypeModified, replaced, corev1.ConditionFalse, 1)
			version(drainOf(node)+3*time.Minute, recording.TypeModified, replaced, corev1.ConditionTrue, 1)
		}
	}
}
