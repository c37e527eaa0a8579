// Package availability turns probe samples into outages.
package availability

import (
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// maxErrors caps the distinct errors kept for one outage.
const maxErrors = 3

// Backend is what the probes of one backend saw in a window.
type Backend struct {
	recording.Backend
	Outages []Outage
	// Down is the outages' total length.
	Down time.Duration
	// Unseen is the time with no usable sample. It is neither up nor down.
	Unseen           time.Duration
	Samples, Retried int
}

// Outage runs from the sending of the first failed sample to that of the next good one.
type Outage struct {
	timeline.Span
	Errors []string
}

// Measure covers every backend that the recording should have samples of.
func Measure(t *timeline.Timeline, window timeline.Span) []Backend {
	if t.Header == nil {
		return nil
	}
	backends := make([]Backend, len(t.Header.Probes))
	for i, id := range t.Header.Probes {
		b := Backend{Backend: id, Unseen: window.Length()}
		for _, run := range t.Probes[id] {
			if span, ok := (timeline.Span{From: run.From, To: run.To}).Clip(window); ok && run.Result != recording.ProbeUnknown {
				b.add(run, span)
			}
		}
		backends[i] = b
	}
	return backends
}

func (b *Backend) add(run recording.Probe, span timeline.Span) {
	b.Unseen = max(0, b.Unseen-span.Length())
	b.Samples += run.Samples
	b.Retried += run.Retried
	if len(b.Outages) > 0 {
		b.Outages[len(b.Outages)-1].Open = false
	}
	if run.Result != recording.ProbeDown {
		return
	}
	b.Down += span.Length()
	if n := len(b.Outages); n == 0 || b.Outages[n-1].To.Before(span.From) {
		b.Outages = append(b.Outages, Outage{Span: span})
	}
	outage := &b.Outages[len(b.Outages)-1]
	outage.To, outage.Open = span.To, true
	if len(outage.Errors) < maxErrors && !slices.Contains(outage.Errors, run.Error) {
		outage.Errors = append(outage.Errors, run.Error)
	}
}
