package kinds

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"

	"github.com/upgradecheck/upgradecheck/internal/redact"
)

// Event is recorded in the shape of the core group, whichever group it was saved from.
var Event = &Kind{
	GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Event"),
	Resource:         "events",
	Required:         true,
	OtherGroup:       eventsv1.GroupName,
	Signatures:       []Path{{"involvedObject"}, {"regarding"}},
	Stamps: func(object Object) []Stamp {
		event := object.(*corev1.Event)
		writer := cmp.Or(event.Source.Host, event.ReportingInstance, event.Source.Component, event.ReportingController, "events")
		return []Stamp{{writer, EventTime(event)}}
	},
	Keep: allow(func(from, to *corev1.Event) {
		to.InvolvedObject = from.InvolvedObject
		to.Type = from.Type
		to.Reason = from.Reason
		to.Message = redact.Text(from.Message)
		to.Source = from.Source
		to.ReportingController = from.ReportingController
		to.ReportingInstance = from.ReportingInstance
		to.Count = from.Count
		to.Series = from.Series
		to.FirstTimestamp = from.FirstTimestamp
		to.LastTimestamp = from.LastTimestamp
		to.EventTime = from.EventTime
	}),
}

// EventTime is when an event last happened, whichever of its times are set.
func EventTime(event *corev1.Event) time.Time {
	times := []time.Time{event.LastTimestamp.Time, event.EventTime.Time, event.FirstTimestamp.Time}
	if event.Series != nil {
		times = append(times, event.Series.LastObservedTime.Time)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
