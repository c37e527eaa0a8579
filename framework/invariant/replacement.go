package invariant

import (
	"fmt"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// With one API server, the API is away whenever that or its etcd is replaced. These times are shown, and not charged.

// watchReturn is how long after the API our watches may take to be back. It was measured at 8 s.
const watchReturn = 15 * time.Second

// Interruption finds the one that an outage of a backend is a part of.
func (u *Upgrade) Interruption(backend string, outage timeline.Span) (components.Interruption, bool) {
	i := slices.IndexFunc(u.Interruptions, func(interruption components.Interruption) bool { return interruption.Contains(outage.From) })
	if i < 0 || backend != recording.KubeAPI {
		return components.Interruption{}, false
	}
	return u.Interruptions[i], true
}

// APILost says whether the API of a plain cluster went away, and is known not to have come back.
func (u *Upgrade) APILost() bool {
	if !u.apiAway() {
		return false
	}
	if u.concluded() {
		return u.Settling.Open
	}
	// While a command runs, it may yet put the old server back.
	commandDecides := u.Commanded && u.timeline.Ended == ""
	return !commandDecides && u.Interruptions[len(u.Interruptions)-1].Length() >= u.config.Budgets.Settle.Duration
}

// sortedOutages are a backend's, by what becomes of them.
type sortedOutages struct {
	// replaced are put down to a replacement, and undecided may yet be.
	charged, replaced, undecided []timeline.Span
}

func (u *Upgrade) sortOutages(b Backend) (sorted sortedOutages) {
	for _, outage := range b.Outages {
		interruption, _ := u.Interruption(b.Name, outage.Span)
		switch {
		case len(interruption.Replaced) > 0:
			sorted.replaced = append(sorted.replaced, outage.Span)
		case interruption.Undecided && (!interruption.Open || !u.APILost()):
			sorted.undecided = append(sorted.undecided, outage.Span)
		default:
			sorted.charged = append(sorted.charged, outage.Span)
		}
	}
	return sorted
}

// replacementNote words the outages that are put down to replacements.
func (u *Upgrade) replacementNote(replaced []timeline.Span) string {
	var parts []string
	for _, interruption := range u.Interruptions {
		if length := timeline.Total(timeline.Within(interruption.Span, replaced)); length > 0 {
			parts = append(parts, fmt.Sprintf("%s while %s", words.Duration(length), interruption.Reason()))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (not charged, since there is one API server: " + words.List(parts) + ")"
}

// replacing gives the times in which the only API server was, or may have been, being replaced, and some time after each.
func (u *Upgrade) replacing(after time.Duration) (spans []timeline.Span) {
	for _, interruption := range u.Interruptions {
		if interruption.Excused() {
			spans = append(spans, timeline.Span{From: interruption.From, To: interruption.To.Add(after)})
		}
	}
	return spans
}

// AfterReplacement says whether what was first seen at a time may be the doing of the only API server's replacement.
func (u *Upgrade) AfterReplacement(seen time.Time) bool {
	return slices.ContainsFunc(u.replacing(components.ReportLag), func(span timeline.Span) bool { return span.Contains(seen) })
}
