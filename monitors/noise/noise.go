// Package noise measures what repeats in the platform: containers' restarts, events and alerts.
package noise

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// Repetition is one thing that happened again and again in a window.
type Repetition struct {
	// Subject is a pod or an Event, and Container one of that pod's.
	Subject   ref.Object
	Container string
	// Times has an entry for each occasion, in order. Several may have been seen at once.
	Times []Occasion
	// Chronic is set for what was going on before the window already.
	Chronic bool
	// Mild is set for an event that is no Warning.
	Mild bool
}

// Occasion is when a count was seen to rise, and by how much.
type Occasion struct {
	Time  time.Time
	Count int
}

// Restarts counts exits with an error. A container that a reboot took down has no exit of its own.
// Containers with fewer restarts than limit are left out.
func Restarts(t *timeline.Timeline, window timeline.Span, allowed []string, limit int) (all []Repetition) {
	index := map[container]int{}
	before := newEarlierLoops(t, window.From)
	for _, r := range t.Restarts {
		withError := r.Exit != nil && r.Exit.ExitCode != 0 && r.Exit.Reason != "ContainerStatusUnknown"
		if r.Recorded() < limit || !window.Contains(r.Time) || !withError || slices.Contains(allowed, r.Container) {
			continue
		}
		key := container{r.Subject, r.Container}
		if _, known := index[key]; !known {
			index[key] = len(all)
			all = append(all, Repetition{Subject: r.Subject, Container: r.Container, Chronic: before.include(r)})
		}
		all[index[key]].Times = append(all[index[key]].Times, Occasion{r.Time, r.Count})
	}
	return all
}

// Looping says whether a container is in a crash loop, in whichever part of it.
func Looping(c corev1.ContainerStatus) bool {
	return timeline.BackingOff(c) || (!c.Ready && c.RestartCount >= fewestInLoop)
}

// Events counts the repeats of each event whose reason is not allowed. One that had repeated limit times before is chronic.
func Events(t *timeline.Timeline, window timeline.Span, allowed []string, limit int) (all []Repetition) {
	for _, series := range t.Repeated {
		last := series.Changes[len(series.Changes)-1].Object
		// A DaemonSet on many nodes has one such event for all the different pods that it creates.
		mild := last.Type == corev1.EventTypeNormal
		combined := mild && messages.CombinedEvent(last.Message)
		if int(timeline.EventCount(last)) < limit || slices.Contains(allowed, last.Reason) || combined {
			continue
		}
		r := Repetition{Subject: ref.Object{Kind: "Event", Namespace: series.Namespace, Name: series.Name}, Mild: mild}
		count := 0
		for i, change := range series.Changes {
			now := int(timeline.EventCount(change.Object))
			first := timeline.Earliest(change.Object.FirstTimestamp.Time, change.Object.EventTime.Time)
			switch {
			case change.Time.Before(window.From) || (i == 0 && first.Before(window.From.Add(-time.Second))):
				r.Chronic = now >= limit
			case window.Contains(change.Time) && now > count:
				r.Times = append(r.Times, Occasion{change.Time, now - count})
			}
			count = now
		}
		if len(r.Times) > 0 {
			all = append(all, r)
		}
	}
	return all
}
