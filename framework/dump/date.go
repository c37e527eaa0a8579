package dump

import (
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	mcfgv1 "github.com/openshift/api/machineconfiguration/v1"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// parseStamps reads must-gather's timestamp file, whose lines are in Go's own format.
func parseStamps(text []byte) (stamps []time.Time) {
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		for _, layout := range []string{"2006-01-02 15:04:05.999999999 -0700", time.RFC3339Nano} {
			if at, err := time.Parse(layout, strings.Join(fields[:min(len(fields), 1+strings.Count(layout, " "))], " ")); err == nil {
				stamps = append(stamps, at.UTC())
			}
		}
	}
	return stamps
}

// date takes "now" from the dump and never from the clock, so that the answer is the same next week.
func (d *Dump) date() {
	s := &d.snapshot
	if len(d.stamps) > 0 {
		s.From, s.To = slices.MinFunc(d.stamps, time.Time.Compare), timeline.Latest(d.stamps...)
	}
	// A collection that was broken off has only the line of its start.
	if len(d.stamps) < 2 {
		for _, file := range d.files {
			s.To = timeline.Latest(s.To, file.newest.UTC())
		}
	}
	// Even objects with no time at all make a recording, whose lines need one.
	s.To = timeline.Latest(s.To, time.Unix(0, 0).UTC())
	s.From = timeline.Earliest(s.From, s.To)
}

// newest is the latest time at which an object is known to have been written. A deletion's time is a deadline, and does not count.
func newest(object recording.Object) time.Time {
	times := []time.Time{object.GetCreationTimestamp().Time}
	conditions := func(all []configv1.ClusterOperatorStatusCondition) {
		for _, c := range all {
			times = append(times, c.LastTransitionTime.Time)
		}
	}
	switch o := object.(type) {
	case *configv1.ClusterVersion:
		conditions(o.Status.Conditions)
		times = append(times, o.Status.History[0].StartedTime.Time)
		if completed := o.Status.History[0].CompletionTime; completed != nil {
			times = append(times, completed.Time)
		}
	case *configv1.ClusterOperator:
		conditions(o.Status.Conditions)
	case *mcfgv1.MachineConfigPool:
		for _, c := range o.Status.Conditions {
			times = append(times, c.LastTransitionTime.Time)
		}
	case *corev1.Node:
		for _, c := range o.Status.Conditions {
			times = append(times, c.LastTransitionTime.Time, c.LastHeartbeatTime.Time)
		}
	case *corev1.Pod:
		for _, c := range o.Status.Conditions {
			times = append(times, c.LastTransitionTime.Time)
		}
	case *appsv1.Deployment:
		for _, c := range o.Status.Conditions {
			times = append(times, c.LastTransitionTime.Time)
		}
	case *corev1.Event:
		times = append(times, timeline.EventTime(o))
	case *coordinationv1.Lease:
		if o.Spec.RenewTime != nil {
			times = append(times, o.Spec.RenewTime.Time)
		}
	}
	return timeline.Latest(times...)
}
