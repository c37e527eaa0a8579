// Package availability turns probe samples into outages.
package availability

import (
	"math"
	"slices"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

const (
	// maxErrors caps the distinct errors kept for one outage.
	maxErrors = 3
	// staleConnection is how long a reused connection may stay dead once the network is back.
	staleConnection = 10 * time.Second
)

// Backend is what the probes of one backend saw in a window.
type Backend struct {
	recording.Backend
	Role recording.Role
	// Node is set for what one node's poller saw.
	Node string
	// StillCutOff, if set, is what another node's poller saw. Its outage goes on, and has for longer than any other node's.
	StillCutOff *Backend
	// Absent is why it was not probed.
	Absent  string
	Outages []Outage
	// Down is the outages' total length.
	Down time.Duration
	// Unseen is the time with no usable sample. It is neither up nor down.
	Unseen time.Duration
	// Unknown is the part of that in which samples were taken, but said nothing of the backend.
	Unknown []timeline.Span
	// Doubtful are the parts of the outages in which every address failed, and nothing shows whose network was down.
	Doubtful []timeline.Span
	// Unusable is the latest reason for which a sample could not be used.
	Unusable         string
	Samples, Retried int
}

// Outage runs from the sending of the first failed sample to that of the next good one.
type Outage struct {
	timeline.Span
	Errors []string
}

// Measure covers every backend that the recording should have samples of, the control too.
func Measure(t *timeline.Timeline, window timeline.Span) (backends []Backend) {
	if t.Header == nil {
		return nil
	}
	own := ownOutages(t)
	for _, id := range t.Header.Probes {
		b := Backend{Backend: id, Role: t.Header.Endpoint(id.Name).Role, Unseen: window.Length()}
		// What has never answered may just be out of our reach. kube-api has, or there would be no recording.
		reached := b.Role == ""
		for _, run := range t.Probes[id] {
			reached = reached || run.Result == recording.ProbeUp
			span, during := (timeline.Span{From: run.From, To: run.To}).Clip(window)
			unresolved := b.Role != recording.RoleControl && run.Error != "" && messages.ResolverFailed(run.Error)
			switch {
			case !during:
			case run.Result == recording.ProbeUnknown || !reached || unresolved:
				b.Unusable = run.Error
				b.Unknown = append(b.Unknown, span)
			case run.Result == recording.ProbeUp || b.Role == recording.RoleControl:
				b.add(run, span)
			default:
				b.addFailures(run, span, own)
			}
		}
		backends = append(backends, b)
	}
	return backends
}

// Absent lists the backends that were looked for and not found.
func Absent(t *timeline.Timeline) (backends []Backend) {
	if t.Header == nil {
		return nil
	}
	for _, e := range t.Header.Endpoints {
		if e.Absent != "" {
			backends = append(backends, Unprobed(e)...)
		}
	}
	return backends
}

// Unprobed gives an endpoint's backends, one for each kind of connection, with no samples.
func Unprobed(e recording.Endpoint) (backends []Backend) {
	connections := []string{"new", "reused"}
	// A connection that is open goes on working when its Service is broken.
	if e.Role == recording.RoleInCluster {
		connections = connections[:1]
	}
	for _, connection := range connections {
		backends = append(backends, Backend{Backend: recording.Backend{Name: e.Name, Connection: connection}, Role: e.Role, Absent: e.Absent})
	}
	return backends
}

// addFailures leaves unseen the parts of a failed run that fell in an outage of the runner's own network.
func (b *Backend) addFailures(run recording.Probe, span timeline.Span, own []ownOutage) {
	var unseen []timeline.Span
	for _, outage := range own {
		if b.Connection == "reused" {
			outage.To = outage.To.Add(staleConnection)
		}
		shared, overlaps := span.Clip(outage.Span)
		switch {
		case !overlaps || shared.Length() == 0:
		case outage.doubtful:
			b.Doubtful = append(b.Doubtful, shared)
		default:
			b.Unusable = outage.why
			unseen = append(unseen, shared)
		}
	}
	b.Unknown = append(b.Unknown, timeline.Merge(unseen)...)
	for _, part := range span.Without(unseen) {
		b.add(run, part)
		run.Retried = 0
	}
}

// Ongoing is the outage that has not been seen to end, or else the zero span.
func (b Backend) Ongoing() timeline.Span {
	if len(b.Outages) == 0 {
		return timeline.Span{}
	}
	last := b.Outages[len(b.Outages)-1].Span
	// A server that has since refused our credentials does answer.
	if !last.Open || (len(b.Unknown) > 0 && b.Unknown[len(b.Unknown)-1].To.After(last.To)) {
		return timeline.Span{}
	}
	// Samples that said nothing do not show that it had ended.
	for _, earlier := range slices.Backward(b.Outages[:len(b.Outages)-1]) {
		if len(timeline.Span{From: earlier.To, To: last.From}.Without(b.Unknown)) > 0 {
			break
		}
		last.From = earlier.From
	}
	return last
}

func (b *Backend) add(run recording.Probe, span timeline.Span) {
	b.Unseen = max(0, b.Unseen-span.Length())
	samples := run.Samples
	if whole := run.To.Sub(run.From); span.Length() < whole {
		samples = int(math.Ceil(float64(samples) * span.Length().Seconds() / whole.Seconds()))
	}
	b.Samples += samples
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
	outage.To = span.To
	outage.Open = true
	if len(outage.Errors) < maxErrors && !slices.Contains(outage.Errors, run.Error) {
		outage.Errors = append(outage.Errors, run.Error)
	}
}
