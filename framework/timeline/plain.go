package timeline

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
)

// Plain says whether the cluster is known to be Kubernetes without OpenShift.
func (t *Timeline) Plain() bool { return t.Absent(kinds.ClusterVersion) }

// Static says whether a pod is the mirror of one that a kubelet runs from a manifest.
func Static(pod *corev1.Pod) bool {
	if _, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror {
		return true
	}
	// Some dumps leave annotations out.
	owner := metav1.GetControllerOfNoCopy(pod)
	return owner != nil && owner.Kind == "Node"
}

func (t *Timeline) noteStatic(series *Series[corev1.Pod], pod *corev1.Pod) {
	if pod.Namespace != metav1.NamespaceSystem || !Static(pod) {
		return
	}
	i, known := slices.BinarySearchFunc(t.StaticPods, series, compareSeries)
	if !known {
		t.StaticPods = slices.Insert(t.StaticPods, i, series)
	}
}
