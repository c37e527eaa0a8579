// Package diagnose follows a violation to the deepest cause that the recording
// supports. It reasons from fields, relations and timing; it reads message text
// only where nothing else carries the fact.
package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
	"github.com/upgradecheck/upgradecheck/monitors/operators"
)

// Diagnosis holds the causes of some results.
type Diagnosis struct {
	// Causes come most important first.
	Causes []Cause
	keys   map[invariant.Violation][]string
}

// For returns the causes of one result, most important first.
func (d Diagnosis) For(result invariant.Result) []Cause {
	return slices.DeleteFunc(slices.Clone(d.Causes), func(c Cause) bool {
		return !slices.ContainsFunc(result.Violations, func(v invariant.Violation) bool { return slices.Contains(d.keys[v], c.Key()) })
	})
}

// Explain diagnoses every violation in some results. For preflight results there are no upgrades.
func Explain(t *timeline.Timeline, c config.Config, upgrades []*invariant.Upgrade, results []invariant.Result) Diagnosis {
	d := Diagnosis{keys: map[invariant.Violation][]string{}}
	each := func(signs bool, take func(Cause) string) {
		for _, result := range results {
			for _, v := range result.Violations {
				if signs != slices.Contains([]invariant.Topic{invariant.Restarts, invariant.Repeats, invariant.Alert}, v.Topic) {
					continue
				}
				for _, cause := range explain(newScene(t, c, upgrades, v)) {
					cause.failed = result.Outcome == invariant.Fail
					cause.blocks = len(upgrades) > 0 && holdsUp(v.Topic, cause)
					d.keys[v] = union(d.keys[v], take(cause))
				}
			}
		}
	}
	each(false, d.add)
	if len(upgrades) > 0 {
		d.addBystanders(t, c, upgrades)
	}
	each(true, d.addSign)
	slices.SortStableFunc(d.Causes, func(a, b Cause) int {
		return cmp.Or(rank(a.Healed, b.Healed), rank(!a.failed, !b.failed), rank(a.upcoming, b.upcoming), rank(!a.blocks, !b.blocks), depth([]Cause{b})-depth([]Cause{a}), cmp.Compare(a.priority, b.priority))
	})
	return d
}

func (d *Diagnosis) index(cause Cause) int {
	key := cause.Key()
	return slices.IndexFunc(d.Causes, func(c Cause) bool { return c.Key() == key })
}

// holdsUp tells what the upgrade waits for from what it only suffers.
func holdsUp(topic invariant.Topic, cause Cause) bool {
	switch {
	case cause.Code == Unknown:
		return false
	case slices.Contains([]invariant.Topic{invariant.StaticPod, invariant.AddOn, invariant.NodeDown, invariant.Skew}, topic):
		return !cause.Preexisting
	case cause.priority == firstPriority:
		return true
	}
	return !slices.Contains([]invariant.Topic{
		invariant.OperatorHealth, invariant.NodeReadiness, invariant.Outage, invariant.CanaryBudget, invariant.CanaryObject, invariant.Restarts, invariant.Repeats, invariant.Alert,
	}, topic)
}

// addSign puts restarts, an event or an alert down to a known cause that covers the same object, and returns that one's key.
func (d *Diagnosis) addSign(sign Cause) string {
	for i, known := range d.Causes {
		covered := slices.Concat([]Ref{known.Subject}, known.Affected, known.Victims)
		if known.Code != sign.Code && known.Code != Unknown && (sign.Healed || !known.Healed) &&
			slices.ContainsFunc(append([]Ref{sign.Subject}, sign.Affected...), func(ref Ref) bool { return slices.Contains(covered, ref) }) {
			d.Causes[i].failed = known.failed || sign.failed
			return known.Key()
		}
	}
	return d.add(sign)
}

func (d *Diagnosis) add(cause Cause) (key string) {
	if i := d.index(cause); i >= 0 {
		d.Causes[i] = d.Causes[i].absorb(cause)
	} else {
		d.Causes = append(d.Causes, cause)
	}
	return cause.Key()
}

// addBystanders finds the victims that broke no budget: operators that are
// unsettled at the end, for a cause that is already known.
func (d *Diagnosis) addBystanders(t *timeline.Timeline, c config.Config, upgrades []*invariant.Upgrade) {
	last := upgrades[len(upgrades)-1]
	if last.Accepted.IsZero() || len(d.Causes) == 0 {
		return
	}
	for _, series := range t.Operators.In("") {
		since := series.Since(t.End, operators.Unsettled)
		if since.IsZero() {
			continue
		}
		v := invariant.Violation{Topic: invariant.OperatorHealth, Name: series.Name, Span: timeline.Span{From: since, To: t.End, Open: true}, Hop: last.Hop}
		for _, cause := range explain(newScene(t, c, upgrades, v)) {
			if i := d.index(cause); i >= 0 && !d.Causes[i].Healed {
				d.Causes[i] = d.Causes[i].absorb(cause)
			}
		}
	}
}

// explain gives an unknown cause if a rule panics. The check's result stands.
func explain(s scene) (causes []Cause) {
	if bug := panics.Catch(func() { causes = investigate(s) }); bug != "" {
		subject := Ref{Kind: "Diagnosis", Name: s.violation.Name}
		return []Cause{{
			Code: Unknown, Confidence: Unsure, Subject: subject, Summary: "the diagnosis " + words.Excerpt(bug), Affected: []Ref{}, Victims: []Ref{}, Chain: []Link{},
			Missing: "all that the broken rule would have found", Remedy: "report the bug with this recording; `upgradecheck explain` of a mended release can read it",
		}}
	}
	return causes
}

// investigate looks at the time of a violation. A symptom outlasts its cause, so
// the last moment may show only the recovery.
func investigate(s scene) []Cause {
	v := s.violation
	look := func(at time.Time) []Cause {
		s.at = timeline.Latest(at, v.From)
		return s.complete(s.follow())
	}
	if s.t.Snapshot() {
		return look(s.t.End) // its past is not good enough to look into
	}
	if v.Open {
		now := look(v.To)
		if depth(now) == deep {
			return now
		}
		// For a while after a cause has gone, the symptom is still its own.
		for _, ago := range []time.Duration{s.config.Patience.Duration / 2, s.config.Patience.Duration} {
			if before := look(v.To.Add(-ago)); depth(before) == deep && !slices.ContainsFunc(before, inferredFromSilence) {
				for i := range before {
					before[i].Healed = true
				}
				return before
			}
		}
		return now
	}
	var best []Cause
	for _, at := range []time.Time{v.From.Add(v.Length() / 2), v.From.Add(v.Length() * 9 / 10), v.Last()} {
		// A later look that finds the same cause knows more of how long it lasted.
		causes := look(at)
		if len(best) == 0 || depth(causes) > depth(best) || slices.EqualFunc(causes, best, func(a, b Cause) bool { return a.Key() == b.Key() }) {
			best = causes
		}
	}
	edges := []time.Time{v.From}
	if left := drain.Departures(s.t, v.Name, v.Span); v.Topic == invariant.Drain && len(left) > 0 {
		// The last pod to leave is the one that the drain waited for.
		edges = append(edges, left[len(left)-1].Add(-time.Nanosecond))
	}
	for _, at := range edges {
		if depth(best) < deep {
			if causes := look(at); depth(causes) == deep {
				return causes
			}
		}
	}
	return best
}

// inferredFromSilence is true of a cause that an operator disproves by speaking again.
func inferredFromSilence(c Cause) bool {
	return c.Code == OperatorStatusStale || c.Code == OperatorVersionNotReported
}

const deep = 2

// depth prefers any cause to those that only restate the symptom.
func depth(causes []Cause) (deepest int) {
	for _, cause := range causes {
		switch cause.Code {
		case Unknown:
		case OperatorSlow, OperatorUnhealthy, DrainBlocked, CommandFailed:
			deepest = max(deepest, 1)
		default:
			deepest = deep
		}
	}
	return deepest
}

func (s scene) follow() []Cause {
	switch name := s.violation.Name; s.violation.Topic {
	case invariant.Request:
		return s.request()
	case invariant.Precondition:
		return []Cause{s.precondition(s.violation.Span, "")}
	case invariant.Completion:
		return s.completion()
	case invariant.Duration:
		return s.duration()
	case invariant.OperatorWork, invariant.OperatorHealth:
		return s.operator(name)
	case invariant.Outage:
		return []Cause{s.outage(name, s.violation.Span)}
	case invariant.Drain:
		return s.withUpcoming(s.underPool(name, s.drain(name)))
	case invariant.Eviction:
		return s.holds(name)
	case invariant.Pool:
		return s.pool(name)
	case invariant.Capacity:
		return s.starvation(s.t.Pools.Series("", name).At(s.at))
	case invariant.NodeReadiness:
		return []Cause{s.nodeDown(name)}
	case invariant.Budget:
		return []Cause{s.unseenBudget(name)}
	case invariant.Leader:
		return s.leader()
	case invariant.Replacement:
		return s.replacement(name)
	case invariant.Command:
		return s.command()
	case invariant.Version:
		return []Cause{s.versionNotReached(name)}
	case invariant.StaticPod:
		return []Cause{s.staticPod(name)}
	case invariant.AddOn:
		return s.addOn(name)
	case invariant.NodeDown:
		return []Cause{s.nodeLeftDown(name)}
	case invariant.Cordon:
		return s.leftCordoned(name)
	case invariant.Skew:
		return s.skew(name)
	case invariant.CanaryBudget:
		return []Cause{s.canaryDip()}
	case invariant.CanaryObject:
		return s.canaryHarmed(name)
	case invariant.Restarts:
		return []Cause{s.restarting(name)}
	case invariant.Repeats:
		return []Cause{s.repeating(name)}
	case invariant.Alert:
		return []Cause{s.firing(name)}
	}
	return nil
}

// complete fills in what is the same for every rule.
func (s scene) complete(causes []Cause) []Cause {
	hop := s.violation.Hop
	for i := range under(causes, s.faultLink()...) {
		c := &causes[i]
		// A request that we withdrew is as blocked as ever.
		c.Healed = c.Healed || (!s.violation.Open && (s.violation.Topic != invariant.Request || !hop.Accepted.IsZero()))
		c.Preexisting = !hop.Requested.IsZero() && ((!c.since.IsZero() && c.since.Before(hop.Requested)) ||
			slices.ContainsFunc(s.t.Preflight, func(f recording.Finding) bool {
				return f.Code == string(c.Code) && c.Subject == Ref{f.Kind, f.Namespace, f.Name}
			}))
		if c.Headline == "" && !hop.Accepted.IsZero() && s.violation.Topic != invariant.Request && s.violation.Topic != invariant.Outage {
			c.Headline = s.headline(s.at)
		}
		if s.t.Hosted && strings.Contains(c.Missing+c.Remedy, "deployment/cluster-version-operator") {
			c.Remedy += "\n(the control plane is hosted: its pods and their logs are in its namespace on the management cluster)"
		}
		c.Estimated = s.t.Snapshot()
		c.neutralize()
		c.Affected, c.Victims = append([]Ref{}, c.Affected...), append([]Ref{}, c.Victims...)
	}
	return causes
}
