// Package recovery measures when the parts that a fault hit were healthy again.
package recovery

import (
	"time"

	"k8s.io/utils/ptr"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/acknowledgement"
)

// Impact is one time that a fault hit the cluster, and the way back from it.
type Impact struct {
	// Hit is the time in which the fault was in force.
	Hit timeline.Span
	// Allowance is how long after Hit its effects are still the fault's.
	Allowance time.Duration
	// Recovery runs from the end of Hit until every part was healthy again.
	Recovery timeline.Span
	// Awaited is what was wrong with the part that took longest.
	Awaited symptom.Symptom
}

// Deadline is when the allowance ends.
func (i Impact) Deadline() time.Time { return i.Hit.To.Add(i.Allowance) }

// Part is something that has to recover.
type Part struct {
	// Symptom is what is wrong with it until then.
	Symptom symptom.Symptom
	// Healed is zero if it has not.
	Healed time.Time
}

// Measure waits for the slowest of some parts.
func Measure(t *timeline.Timeline, hit timeline.Span, allowance time.Duration, parts []Part) Impact {
	impact := Impact{Hit: hit, Allowance: allowance, Awaited: symptom.NoLeader.Of(ref.Version())}
	impact.Recovery = timeline.Span{From: hit.To, To: hit.To, Open: hit.To.After(t.End)}
	for _, part := range parts {
		if part.Healed.IsZero() {
			impact.Recovery.To = timeline.Latest(hit.To, t.End)
			impact.Recovery.Open = true
			impact.Awaited = part.Symptom
			break
		}
		if !part.Healed.Before(impact.Recovery.To) {
			impact.Recovery.To = part.Healed
			impact.Awaited = part.Symptom
		}
	}
	return impact
}

// LeaseDuration is that of the cluster-version operator's lease.
func LeaseDuration(t *timeline.Timeline) time.Duration {
	var longest int32
	for _, change := range t.Leases.Series(acknowledgement.Namespace, "version").Changes {
		longest = max(longest, ptr.Deref(change.Object.Spec.LeaseDurationSeconds, 0)) // a released lease says 1
	}
	return time.Duration(longest) * time.Second
}

// Takeover is the lease plus jitter: a successor counts from its own first
// sighting, and waits up to 2.2 retry periods both before that and after the expiry.
func Takeover(t *timeline.Timeline) time.Duration { return LeaseDuration(t) * 3 / 2 }
