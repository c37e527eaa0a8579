package noise

import (
	"fmt"
	"slices"
	"strings"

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
	for alert, spans := range t.Alerts {
		if alert.Name == Watchdog {
			watched = append(watched, spans...)
		}
		if spans = timeline.Within(window, spans); len(spans) > 0 {
			last := &spans[len(spans)-1]
			last.Open = window.Open && (last.Open || slices.ContainsFunc(t.AlertQuery.Firing, func(f recording.Firing) bool {
				return f.Alert == alert && !slices.ContainsFunc(t.AlertQuery.Firing, func(other recording.Firing) bool { return other.To.After(f.To) })
			}))
			all = append(all, Alert{alert, spans, spans[0].From.Equal(window.From)})
		}
	}
	slices.SortFunc(all, func(a, b Alert) int { return strings.Compare(a.ID(), b.ID()) })
	return all, window.Without(watched)
}
