// Package canaries measures how the canary workloads came through a hop.
package canaries

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Measurement is empty for a run with no canaries.
type Measurement struct {
	// Made is how they began. Last is the latest look in the hop, or nil.
	Made, Last *recording.Canaries
	// Dips are the times in which the Deployment had fewer ready pods than its budget.
	Dips []timeline.Span
}

// Measure covers one window.
func Measure(t *timeline.Timeline, window timeline.Span) (m Measurement) {
	if len(t.Canaries) == 0 {
		return m
	}
	m.Made = t.Canaries[0].Object
	for _, look := range t.Canaries[1:] {
		if look.Time.After(window.From) && (window.Open || !look.Time.After(window.To) || m.Last == nil) {
			m.Last = look.Object
		}
	}
	for _, dip := range dips(t, m.Made, window) {
		// A list after a gap records deletions before additions.
		m.Dips = append(m.Dips, dip.Without(t.Gaps(kinds.Pod, dip))...)
	}
	return m
}

// Serving says whether a pod counts towards the Deployment's budget.
func Serving(pod *corev1.Pod) bool {
	return timeline.WorkloadOf(pod) == "Deployment/"+recording.CanaryName && pod.DeletionTimestamp == nil && timeline.PodReady(pod)
}

func dips(t *timeline.Timeline, made *recording.Canaries, window timeline.Span) []timeline.Span {
	var serving []timeline.Span
	for _, series := range t.Pods.In(made.Namespace) {
		serving = append(serving, series.Spans(t.End, Serving)...)
	}
	if made.MinAvailable == 0 || len(serving) == 0 {
		return nil
	}
	// The budget is one pod. They are watched from when it was first met until they are removed, after the last look.
	enough := timeline.Merge(serving)
	window.From = timeline.Latest(window.From, enough[0].From)
	if last := t.Canaries[len(t.Canaries)-1]; last.Object.Final && last.Time.Before(window.To) {
		window.To = last.Time
	}
	return window.Without(enough)
}
