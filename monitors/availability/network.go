package availability

import (
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
)

// ownOutage is a time in which the runner's own network was down, or may have been.
type ownOutage struct {
	timeline.Span
	why string
	// doubtful is set if the evidence cannot tell whose outage it was.
	doubtful bool
}

func ownOutages(t *timeline.Timeline) (all []ownOutage) {
	for _, span := range controlOutages(t) {
		all = append(all, ownOutage{Span: span, why: "the control URL did not answer either, so the runner's own network was down"})
	}
	stretches, tick := commonOutages(t)
	for _, stretch := range stretches {
		// Each backend's samples are sent at times of their own.
		widened := timeline.Span{From: stretch.From.Add(-2 * tick), To: stretch.To.Add(2 * tick)}
		switch leasesDuring(t, stretch) {
		case renewed:
			all = append(all, ownOutage{Span: widened, why: "every address failed at once while the cluster renewed its leases, so the runner's own network was down"})
		case notSeen:
			all = append(all, ownOutage{Span: widened, doubtful: true})
		}
	}
	return all
}

// controlOutages may each have begun just after the last good sample.
func controlOutages(t *timeline.Timeline) (spans []timeline.Span) {
	for _, id := range t.Header.Probes {
		control := t.Header.Endpoint(id.Name)
		if control.Role != recording.RoleControl {
			continue
		}
		for _, run := range sinceReached(t.Probes[id]) {
			if run.Result == recording.ProbeDown {
				spans = append(spans, timeline.Span{From: run.From.Add(-control.Interval()), To: run.To.Add(control.Interval())})
			}
		}
	}
	return timeline.Merge(spans)
}

func sinceReached(runs []recording.Probe) []recording.Probe {
	first := slices.IndexFunc(runs, func(run recording.Probe) bool { return run.Result == recording.ProbeUp })
	if first < 0 {
		return nil
	}
	return runs[first:]
}

// commonOutages are those in which no new connection reached anything, although the addresses are unrelated. It also returns the slowest tick.
func commonOutages(t *timeline.Timeline) (common []timeline.Span, tick time.Duration) {
	// With no spare node, every address does go down together.
	if t.SingleNode {
		return nil, 0
	}
	common = []timeline.Span{{From: t.Start, To: t.End}}
	unrelated := false
	for _, id := range t.Header.Probes {
		runs := sinceReached(t.Probes[id])
		if id.Connection != "new" || len(runs) == 0 {
			continue
		}
		endpoint := t.Header.Endpoint(id.Name)
		unrelated = unrelated || !endpoint.Role.OfAPI()
		tick = max(tick, endpoint.Interval())
		common = overlap(common, unreachable(runs))
	}
	if !unrelated {
		return nil, 0
	}
	return common, tick
}

func unreachable(runs []recording.Probe) (spans []timeline.Span) {
	for _, run := range runs {
		if run.Result != recording.ProbeUp && !messages.HostAnswered(run.Error) {
			spans = append(spans, timeline.Span{From: run.From, To: run.To})
		}
	}
	return timeline.Merge(spans)
}

func overlap(a, b []timeline.Span) (both []timeline.Span) {
	for _, window := range a {
		for _, part := range timeline.Within(window, b) {
			if part.Length() > 0 {
				both = append(both, part)
			}
		}
	}
	return both
}

// renewals is what a lease shows of a stretch of time.
type renewals int

const (
	notSeen renewals = iota
	missed
	renewed
)

// leasesDuring takes one lease's renewals for proof that the API served the cluster's own clients.
func leasesDuring(t *timeline.Timeline, stretch timeline.Span) (best renewals) {
	for _, lease := range kinds.TimedLeases {
		best = max(best, leaseDuring(t, lease[0], lease[1], stretch))
	}
	return best
}

// leaseDuring goes by the lease's own times, since its watch delivers the renewals only after the outage.
func leaseDuring(t *timeline.Timeline, namespace, name string, stretch timeline.Span) renewals {
	var stamps []time.Time
	var holders []string
	var duration time.Duration
	for _, change := range t.Leases.Series(namespace, name).Changes {
		spec := change.Object.Spec
		if spec.RenewTime == nil {
			continue
		}
		// Only the last renewal before the stretch counts, and the first after it.
		if !spec.RenewTime.After(stretch.From) {
			stamps = stamps[:0]
			holders = holders[:0]
		}
		stamps = append(stamps, spec.RenewTime.Time)
		holders = append(holders, ptr.Deref(spec.HolderIdentity, ""))
		duration = time.Duration(ptr.Deref(spec.LeaseDurationSeconds, 0)) * time.Second
		if spec.RenewTime.After(stretch.To) {
			break
		}
	}
	last := len(stamps) - 1
	if last < 1 || stamps[0].After(stretch.From) || !stamps[last].After(stretch.To) {
		return notSeen
	}
	// A holder that cannot renew for as long as its lease lasts gives it up.
	if holders[0] == holders[last] && stretch.Length() > duration {
		return renewed
	}
	// A holder renews about five times in its lease's duration.
	for i := range last {
		if stamps[i+1].Sub(stamps[i]) > duration/4 {
			return missed
		}
	}
	if last == 1 {
		return notSeen // none was due
	}
	return renewed
}
