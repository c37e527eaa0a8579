package noise

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Watchdog always fires, so that its silence shows that alerting is broken.
const Watchdog = "Watchdog"

// Alert is one that fired in a window.
type Alert struct {
	recording.Alert
	Spans []timeline.Span
	// Older is set if it was firing when the window began.
	Older bool
}

// ID tells it from others of the same name.
func (a Alert) ID() string { return fmt.Sprint(a.Alert) }

// Alerts lists those that fired, by name, and the times in which Watchdog was not seen to.
func Alerts(t *timeline.Timeline, window timeline.Span) (all []Alert, unwatched []timeline.Span) {
	var watched []timeline.Span
	standing := standingAt(t, window.From)
	for alert, spans := range t.Alerts {
		if alert.Name == Watchdog {
			watched = append(watched, spans...)
		}
		spans = timeline.Within(window, spans)
		if len(spans) == 0 {
			continue
		}
		last := &spans[len(spans)-1]
		last.Open = window.Open && (last.Open || firesNow(t, alert))
		all = append(all, Alert{alert, spans, standing[withoutPod(alert)]})
	}
	slices.SortFunc(all, func(a, b Alert) int { return strings.Compare(a.ID(), b.ID()) })
	return all, window.Without(watched)
}

func standingAt(t *timeline.Timeline, at time.Time) map[recording.Alert]bool {
	standing := map[recording.Alert]bool{}
	for alert, spans := range t.Alerts {
		if slices.ContainsFunc(spans, func(span timeline.Span) bool { return span.Contains(at) }) {
			standing[withoutPod(alert)] = true
		}
	}
	return standing
}

// withoutPod is the same for an alert before and after its pod is replaced.
func withoutPod(alert recording.Alert) recording.Alert {
	alert.Pod = ""
	return alert
}

// firesNow says whether an alert is at the last point of the latest answer.
func firesNow(t *timeline.Timeline, alert recording.Alert) bool {
	var own, latest time.Time
	for _, firing := range t.AlertQuery.Firing {
		latest = timeline.Latest(latest, firing.To)
		if firing.Alert == alert {
			own = timeline.Latest(own, firing.To)
		}
	}
	return !own.IsZero() && own.Equal(latest)
}

// FiringNow lists those at the end of a timeline.
func FiringNow(t *timeline.Timeline) (all []Alert) {
	for alert := range t.Alerts {
		if firesNow(t, alert) {
			all = append(all, Alert{Alert: alert, Spans: []timeline.Span{{From: t.End, To: t.End, Open: true}}})
		}
	}
	slices.SortFunc(all, func(a, b Alert) int { return strings.Compare(a.ID(), b.ID()) })
	return all
}
