package timeline

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/randfill"

	"github.com/upgradecheck/upgradecheck/framework/recording"
)

func TestAPackedPodKeepsItsHistory(t *testing.T) {
	start := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	minute := func(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }
	steps := []struct {
		uid     types.UID
		ready   corev1.ConditionStatus
		deleted bool
	}{{"a", "False", false}, {"a", "True", false}, {"a", "False", false}, {"a", "True", false}, {"a", "True", true}, {"b", "False", false}, {"b", "True", false}}
	for _, namespace := range []string{"shop", "openshift-dns"} {
		timeline := &Timeline{}
		timeline.Add(recording.Entry{Time: start, Type: recording.TypeHeader, Header: &recording.Header{}})
		for i, step := range steps {
			entry := recording.Entry{Time: minute(i), Type: recording.TypeModified, Object: &corev1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web-0", UID: step.uid}, Spec: corev1.PodSpec{NodeName: "node"},
				Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: step.ready}}},
			}}
			if step.deleted {
				entry.Type = recording.TypeDeleted
			}
			timeline.Add(entry)
		}
		series := timeline.Pods.Series(namespace, "web-0")
		for i, step := range steps {
			if pod := series.At(minute(i)); (pod == nil) != step.deleted || (pod != nil && (pod.UID != step.uid || PodReady(pod) != (step.ready == "True"))) {
				t.Errorf("%s at minute %d: want %+v, got %v", namespace, i, step, pod)
			}
		}
		if ready := Total(series.Spans(minute(len(steps)), PodReady)); ready != 3*time.Minute || series.Changes[0].Object != nil {
			t.Errorf("%s: want 3m ready, and the past still packed; got %s", namespace, ready)
		}
	}
}

func TestEveryVersionOfAPackedPodComesBackWhole(t *testing.T) {
	start := time.Date(2026, 1, 5, 10, 0, 0, 0, time.UTC)
	timeline := &Timeline{}
	timeline.Add(recording.Entry{Time: start, Type: recording.TypeHeader, Header: &recording.Header{}})
	fill := randfill.NewWithSeed(1).NilChance(0).NumElements(1, 2).MaxDepth(5)
	var versions []*corev1.Pod
	for i := range 3 * compressedTogether {
		pod := &corev1.Pod{}
		fill.Fill(&pod.Labels)
		fill.Fill(&pod.OwnerReferences)
		fill.Fill(&pod.Spec)
		pod.Namespace = "shop"
		pod.Name = "web-0"
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		versions = append(versions, pod.DeepCopy())
		timeline.Add(recording.Entry{Time: start.Add(time.Duration(i) * time.Minute), Type: recording.TypeModified, Object: pod})
	}

	series := timeline.Pods.Series("shop", "web-0")
	for i, want := range versions {
		got := series.At(start.Add(time.Duration(i) * time.Minute))
		if series.Changes[i].Object != nil || encode(got) != encode(want) {
			t.Errorf("version %d is not packed, or has changed: %v", i, got)
		}
	}
}
