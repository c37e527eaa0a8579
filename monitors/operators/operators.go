// Package operators measures each cluster operator's part in an upgrade.
package operators

import (
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Operator is one operator in one hop.
type Operator struct {
	Name string
	// Version is what it reports at the end of the hop.
	Version string
	// Queued runs from acceptance to the start of its work.
	Queued timeline.Span
	// Work is zero if it never started, and open if it never finished.
	Work timeline.Span
	Done bool
	// StartUnseen is set when it was already being waited on as the recording began.
	StartUnseen bool
	// Untimed is why the work could not be timed, if so.
	Untimed string
	// Foreign operators are not part of the release, and nothing waits for them.
	Foreign bool
	// Unhealthy are its times unavailable or Degraded, split where the reason changes.
	Unhealthy []Episode
}

// Started says whether its work has begun.
func (o Operator) Started() bool { return !o.Work.From.IsZero() }

// Episode is a time in which a condition had one bad status and reason.
type Episode struct {
	timeline.Span
	Condition configv1.ClusterOperatorStatusCondition
}

// Measure follows every operator through an accepted hop.
func Measure(t *timeline.Timeline, hop timeline.Hop) []Operator {
	window := hop.Applying()
	mentions := firstMentions(t, window)
	if hop.Estimated {
		mentions = estimatedMentions(t, hop)
	}
	var all []Operator
	for _, series := range t.Operators.In("") {
		co := series.At(window.To)
		if co == nil {
			continue
		}
		o := Operator{Name: series.Name, Version: VersionOf(co)}
		if !hop.Accepted.IsZero() {
			o.time(t.Turns(o.Name), hop, mentions[o.Name])
			o.StartUnseen = hop.Joined() && o.Started() && o.Work.From.Equal(t.Version().Changes[0].Time)
			o.Foreign = !o.Done && mentions[o.Name].IsZero() && foreign(co, t.Version().At(window.To))
			o.Unhealthy = episodes(series, t.Turns(o.Name), window)
		}
		all = append(all, o)
	}
	return all
}

func (o *Operator) time(series *timeline.Series[configv1.ClusterOperator], hop timeline.Hop, mentioned time.Time) {
	window := hop.Applying()
	atTarget := func(co *configv1.ClusterOperator) bool {
		return hop.To.Version != "" && VersionOf(co) == hop.To.Version
	}
	end := series.First(window, atTarget)
	start := timeline.Earliest(mentioned, beganProgressing(series, hop, timeline.Earliest(mentioned, end, window.To)))

	if initial := series.AtOrFirst(window.From); initial != nil && atTarget(initial) {
		// The version shows nothing here, as in a rollback or a change of architecture.
		o.Done = true
		start = timeline.Earliest(mentioned, series.First(window, Progressing))
		switch {
		case hop.Estimated && hop.From.Version != hop.To.Version:
			o.Untimed = "a snapshot does not show how long it took"
			return
		case hop.RequestUnseen && hop.From.Version != hop.To.Version:
			o.Untimed = "it had finished before the recording began"
			return
		case start.IsZero():
			o.Untimed = "it reported the target version all along"
			return
		}
		end = endAtSameVersion(series, initial, timeline.Span{From: start, To: window.To})
		if end.IsZero() && !hop.Completed.IsZero() {
			o.Untimed = "it reported the target version all along"
			return
		}
	}
	o.Done = !end.IsZero()
	o.Queued = timeline.Span{From: hop.Accepted, To: window.To, Open: true}
	start = timeline.Earliest(start, end)
	if start.IsZero() {
		return
	}
	o.Queued.To = start
	o.Queued.Open = false
	o.Work = timeline.Span{From: start, To: window.To, Open: true}
	if o.Done {
		o.Work.To = end
		o.Work.Open = false
	}
}

// reportLag is how long after it has come to rest an operator may report its version, or be named by ClusterVersion.
const reportLag = 30 * time.Second

// beganProgressing ignores an operator that was busy with something else: before the hop, or in a spell that ended
// before its turn. Several are Progressing whenever a node joins, and the work of a superseded hop runs on into the next.
func beganProgressing(series *timeline.Series[configv1.ClusterOperator], hop timeline.Hop, turn time.Time) time.Time {
	for _, span := range series.Spans(hop.Window.To, Progressing) {
		if span.From.Equal(series.Changes[0].Time) {
			condition := timeline.Condition(series.Changes[0].Object.Status.Conditions, configv1.OperatorProgressing)
			span.From = timeline.Earliest(span.From, condition.LastTransitionTime.UTC())
		}
		lag := reportLag
		if hop.Supersedes {
			lag = 0
		}
		endedBeforeTurn := span.To.Add(lag).Before(turn)
		if !span.From.Before(hop.Accepted) && !endedBeforeTurn {
			return span.From
		}
	}
	return time.Time{}
}

func endAtSameVersion(series *timeline.Series[configv1.ClusterOperator], initial *configv1.ClusterOperator, window timeline.Span) time.Time {
	end := series.First(window, func(co *configv1.ClusterOperator) bool {
		return !slices.Equal(co.Status.Versions, initial.Status.Versions)
	})
	if busy := timeline.Within(window, series.Spans(window.To, Progressing)); len(busy) > 0 && !busy[0].Open {
		return timeline.Earliest(end, busy[0].To)
	}
	return end
}

// foreign needs both signs, since a few payload operators lack the owner reference.
func foreign(co *configv1.ClusterOperator, cv *configv1.ClusterVersion) bool {
	for _, owner := range co.OwnerReferences {
		if owner.Kind == "ClusterVersion" {
			return false
		}
	}
	if _, known := layouts[co.Name]; known || cv == nil {
		return false
	}
	return !slices.ContainsFunc(cv.Status.History, func(h configv1.UpdateHistory) bool { return h.Version == VersionOf(co) })
}

func episodes(series, turns *timeline.Series[configv1.ClusterOperator], window timeline.Span) []Episode {
	var all []Episode
	for _, kind := range []configv1.ClusterStatusConditionType{configv1.OperatorAvailable, configv1.OperatorDegraded} {
		var reasons []string
		for _, change := range turns.Changes {
			if c := timeline.Condition(change.Object.Status.Conditions, kind); bad(c) && !slices.Contains(reasons, c.Reason) {
				reasons = append(reasons, c.Reason)
			}
		}
		for _, reason := range reasons {
			for _, span := range timeline.Within(window, turns.Spans(window.To, func(co *configv1.ClusterOperator) bool {
				c := timeline.Condition(co.Status.Conditions, kind)
				return bad(c) && c.Reason == reason
			})) {
				if co := series.At(span.Last()); co != nil {
					all = append(all, Episode{span, timeline.Condition(co.Status.Conditions, kind)})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Episode) int { return a.From.Compare(b.From) })
	return all
}

func bad(c configv1.ClusterOperatorStatusCondition) bool {
	return (c.Type == configv1.OperatorAvailable && c.Status == configv1.ConditionFalse) ||
		(c.Type == configv1.OperatorDegraded && c.Status == configv1.ConditionTrue)
}

// Complaints returns Available and Degraded, in that order, where the operator has them and they are not as they should be.
// Unknown counts too, since the cluster-version operator waits for True and False.
func Complaints(co *configv1.ClusterOperator) (complaints []configv1.ClusterOperatorStatusCondition) {
	for _, kind := range []configv1.ClusterStatusConditionType{configv1.OperatorAvailable, configv1.OperatorDegraded} {
		if c := timeline.Condition(co.Status.Conditions, kind); bad(c) || c.Status == configv1.ConditionUnknown {
			complaints = append(complaints, c)
		}
	}
	return complaints
}

// VersionOf is the release that an operator says it is on, or "".
func VersionOf(co *configv1.ClusterOperator) string {
	for _, version := range co.Status.Versions {
		if version.Name == "operator" {
			return version.Version
		}
	}
	return ""
}

// Progressing reads that condition.
func Progressing(co *configv1.ClusterOperator) bool {
	return timeline.Condition(co.Status.Conditions, configv1.OperatorProgressing).Status == configv1.ConditionTrue
}

// Unsettled is true unless the operator says that it is Available, and neither Degraded nor Progressing.
func Unsettled(co *configv1.ClusterOperator) bool {
	return timeline.Condition(co.Status.Conditions, configv1.OperatorAvailable).Status != configv1.ConditionTrue ||
		timeline.Condition(co.Status.Conditions, configv1.OperatorDegraded).Status == configv1.ConditionTrue || Progressing(co)
}

// Settling runs from the start of a window to the first moment at which every operator is settled.
func Settling(t *timeline.Timeline, window timeline.Span) timeline.Span {
	var busy []timeline.Span
	for _, series := range t.Operators.In("") {
		busy = append(busy, timeline.Within(window, t.Turns(series.Name).Spans(window.To, Unsettled))...)
	}
	busy = timeline.Merge(busy)
	if len(busy) > 0 && busy[0].From.Equal(window.From) {
		return busy[0]
	}
	return timeline.Span{From: window.From, To: window.From}
}

// CountDone counts the operators of the release, and those of them that have reached it.
func CountDone(all []Operator) (done, total int) {
	for _, o := range all {
		if o.Foreign {
			continue
		}
		total++
		if o.Done {
			done++
		}
	}
	return done, total
}
