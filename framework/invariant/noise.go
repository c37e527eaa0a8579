package invariant

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/noise"
)

// RestartLessThan holds when no container of the platform keeps exiting with an error.
func RestartLessThan(limit config.Count) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unwatchable("Pod"); ok {
			return r
		}
		return u.judgeRepetitions(Restarts, "Pod", u.Restarts, limit, "no platform container kept exiting", func(name string) (string, bool) {
			parts := strings.Split(name, "/")
			pod := u.timeline.Pods.Series(parts[0], parts[1]).At(u.Window.To)
			return fmt.Sprintf("container %s of pod %s/%s exited with an error", parts[2], parts[0], parts[1]), pod != nil && slices.ContainsFunc(timeline.Containers(pod), noise.Looping)
		})
	}
}

// RepeatEventsLessThan holds when no event about the platform happens over and over.
func RepeatEventsLessThan(limit config.Count) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		if r, ok := u.unwatchable("Event"); ok {
			return r
		}
		return u.judgeRepetitions(Repeats, "Event", u.Repeats, limit, "no event about the platform kept repeating", func(name string) (string, bool) {
			namespace, name, _ := strings.Cut(name, "/")
			changes := u.timeline.Events.Series(namespace, name).Changes
			last := changes[len(changes)-1]
			about := last.Object.InvolvedObject
			return fmt.Sprintf("event %s about %s %s happened", words.Excerpt(last.Object.Reason), about.Kind, path.Join(about.Namespace, about.Name)),
				u.Window.To.Sub(last.Time) < u.config.Patience.Duration
		})
	}
}

// least is the lowest count that is worth a word.
func least(limit config.Count) int { return min(cmp.Or(limit.Warn, limit.Fail), limit.Fail) }

func (u *Upgrade) judgeRepetitions(topic Topic, kind string, all []noise.Repetition, limit config.Count, healthy string, describe func(name string) (what string, goesOn bool)) Result {
	var results []Result
	chronic := 0
	for _, repetition := range all {
		count := 0
		for _, occasion := range repetition.Times {
			moment := timeline.Span{From: occasion.Time, To: occasion.Time.Add(time.Nanosecond)}
			byFault := len(u.symptoms(topic, repetition.Name, moment).Spans) > 0
			if !byFault && !u.AfterReplacement(occasion.Time) {
				count += occasion.Count
			}
		}
		if count < least(limit) {
			continue
		} else if repetition.Chronic {
			chronic++
			continue
		}
		what, goesOn := describe(repetition.Name)
		r := result(Warn, "%s %s", what, words.Count(count, "time"))
		if count >= limit.Fail && !repetition.Mild {
			r = result(Fail, "%s %s, and the limit is %d", what, words.Count(count, "time"), limit.Fail-1)
		}
		span := timeline.Span{From: repetition.Times[0].Time, To: repetition.Times[len(repetition.Times)-1].Time}
		if goesOn && u.Window.Open {
			span.To, span.Open = u.Window.To, true
		}
		results = append(results, u.spareSingleNode(r.about(u.violation(topic, repetition.Name, span))))
	}
	// Counts catch up when a gap closes, so only one that never does hides anything.
	if slices.ContainsFunc(u.timeline.Gaps(kind, u.Window), func(gap timeline.Span) bool { return gap.Open && gap.Length() >= u.config.Patience.Duration }) {
		results = append(results, result(Inconclusive, "%ss could not be watched to the end", kind))
	}
	if chronic > 0 {
		healthy += fmt.Sprintf(", but for %d that did so before the upgrade too", chronic)
	}
	return u.throughout(worst(results, result(Pass, "%s", healthy)))
}

// FireOnly holds when no alert fires but the allowed ones. One of severity info only warns.
func FireOnly(settings config.Alerts) Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		t := u.timeline
		switch {
		case t.Header == nil || t.Header.Alerts == nil:
			return result(Skip, "alerts were not collected")
		case t.Header.Alerts.Absent != "":
			return result(Skip, "%s", t.Header.Alerts.Absent)
		}
		if r, ok := u.unstarted("Namespace"); ok {
			return r
		}
		if r, ok := u.needs("alerts"); ok {
			return r
		}
		results := []Result{u.alertEvidence(2 * settings.Interval.Duration)}
		for _, alert := range u.Alerts {
			charged := u.unexplained(Alert, alert.ID(), alert.Spans)
			if alert.Name == noise.Watchdog || slices.Contains(settings.Allowed, alert.Name) || len(charged) == 0 {
				continue
			}
			r := result(Fail, "alert %s (%s) fired for %s", words.Excerpt(alert.Name), words.Excerpt(cmp.Or(alert.Severity, "no severity")), words.Duration(timeline.Total(charged)))
			if alert.Severity == "info" {
				r.Outcome = Warn
			}
			if alert.Older {
				r.Message += ", as it did before the upgrade"
			}
			results = append(results, r.about(u.violation(Alert, alert.ID(), charged[len(charged)-1])))
		}
		return u.throughout(worst(results, result(Pass, "no alert fired but those allowed, and Watchdog did throughout")))
	}
}

// alertEvidence is inconclusive unless Watchdog is known to have fired throughout. Prometheus keeps
// history, so a query that failed is made good by the next that does not.
func (u *Upgrade) alertEvidence(tolerance time.Duration) Result {
	source, query := u.timeline.Header.Alerts.Name, u.timeline.AlertQuery
	long := slices.DeleteFunc(slices.Clone(u.unwatched), func(s timeline.Span) bool { return s.Length() <= tolerance })
	switch {
	case query == nil:
		return result(Inconclusive, "%s never answered", source)
	case query.Error != "" && (u.Window.Open || len(long) > 0):
		return result(Inconclusive, "the query of %s failed: %s", source, words.Excerpt(query.Error))
	case !slices.ContainsFunc(u.Alerts, func(a noise.Alert) bool { return a.Name == noise.Watchdog }):
		return result(Inconclusive, "%s has no Watchdog alert, so its silence shows nothing", source)
	case len(long) > 0:
		return u.spareSingleNode(result(Inconclusive, "Watchdog did not fire for %s from %s, so other alerts may have been missed", words.Duration(timeline.Total(long)), words.Clock(long[0].From)))
	}
	return Result{Outcome: Pass}
}
