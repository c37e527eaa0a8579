package measure

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/availability"
	"github.com/upgradecheck/upgradecheck/monitors/components"
)

// With one API server, the API is away whenever that or its etcd is replaced. These times are shown, and not charged.

// watchReturn is how long after the API our watches may take to be back. It was measured at 8 s.
const watchReturn = 15 * time.Second

// A server leaves the API's Service before it stops. It is back in it once kube-proxy's own watch is, which backs off for up to a minute.
const (
	serviceLead   = 15 * time.Second
	serviceReturn = 75 * time.Second
)

// Interruption finds the one that an outage of a backend is a part of.
func (u *Upgrade) Interruption(backend string, outage timeline.Span) (found components.Interruption, exists bool) {
	distance := func(interruption components.Interruption) time.Duration {
		return outage.From.Sub(interruption.From).Abs()
	}
	for _, interruption := range u.Interruptions {
		switch backend {
		case recording.KubeAPI:
			if interruption.Contains(outage.From) {
				return interruption, true
			}
		case recording.InClusterAPI:
			around := outage.From.After(interruption.From.Add(-serviceLead)) && outage.To.Before(interruption.To.Add(serviceReturn))
			if around && (!exists || distance(interruption) < distance(found)) {
				found = interruption
				exists = true
			}
		}
	}
	return found, exists
}

// APILost says whether the API of a plain cluster went away, and is known not to have come back.
func (u *Upgrade) APILost() bool {
	if !u.APIAway() {
		return false
	}
	if u.Concluded() {
		return u.Settling.Open
	}
	// While a command runs, it may yet put the old server back.
	commandDecides := u.Commanded && u.Timeline.Ended == ""
	return !commandDecides && u.Interruptions[len(u.Interruptions)-1].Length() >= u.Config.Budgets.Settle.Duration
}

// SortedOutages are a backend's, by what becomes of them.
type SortedOutages struct {
	// Replaced are put down to a replacement, and Undecided may yet be.
	Charged, Replaced, Undecided []timeline.Span
}

// SortOutages tells the outages that are charged from those of a replacement.
func (u *Upgrade) SortOutages(b availability.Backend) (sorted SortedOutages) {
	for _, outage := range b.Outages {
		interruption, _ := u.Interruption(b.Name, outage.Span)
		switch {
		case len(interruption.Replaced) > 0:
			sorted.Replaced = append(sorted.Replaced, outage.Span)
		case interruption.Undecided && (!interruption.Open || !u.APILost()):
			sorted.Undecided = append(sorted.Undecided, outage.Span)
		default:
			sorted.Charged = append(sorted.Charged, outage.Span)
		}
	}
	return sorted
}

// Replacing gives the times in which the only API server was, or may have been, being replaced, and some time after each.
func (u *Upgrade) Replacing(after time.Duration) (spans []timeline.Span) {
	for _, interruption := range u.Interruptions {
		if interruption.Excused() {
			spans = append(spans, timeline.Span{From: interruption.From, To: interruption.To.Add(after)})
		}
	}
	return spans
}

// AfterReplacement says whether what was first seen at a time may be the doing of the only API server's replacement.
func (u *Upgrade) AfterReplacement(seen time.Time) bool {
	return slices.ContainsFunc(u.Replacing(components.ReportLag), func(span timeline.Span) bool { return span.Contains(seen) })
}
