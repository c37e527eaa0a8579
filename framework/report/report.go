// Package report turns results into report.json, junit and text.
package report

import (
	"maps"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/invariant"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Version is that of report.json.
const Version = 1

// Report is report.json. Durations are in seconds and times in UTC.
type Report struct {
	Version int `json:"version"`
	// Verdict is Pass, Fail or Inconclusive.
	Verdict invariant.Outcome `json:"verdict"`
	State   string            `json:"state"`
	From    time.Time         `json:"from"`
	To      time.Time         `json:"to"`
	// Snapshot is set for a report of one moment, in which every duration and start time is an estimate.
	Snapshot bool  `json:"snapshot,omitempty"`
	Hops     []Hop `json:"hops"`
	// Components and Resume are those of a plain cluster. Resume is set while its upgrade is unfinished.
	Components []Component      `json:"components,omitempty"`
	Resume     *Resume          `json:"resume,omitempty"`
	Checks     []Check          `json:"checks"`
	Causes     []diagnose.Cause `json:"causes"`
	Disruption []Disruption     `json:"disruption"`
	Faults     []Fault          `json:"faults"`
	Missing    []string         `json:"missing"`

	lanes []*lane
}

// Check is one spec's result.
type Check struct {
	Name    string            `json:"name"`
	Result  invariant.Outcome `json:"result"`
	Message string            `json:"message"`
	Seconds float64           `json:"seconds"`
	// Causes are indexes into the report's causes.
	Causes []int `json:"causes,omitempty"`
}

// Build diagnoses the checks and gathers the figures. For preflight checks there are no upgrades.
func Build(t *timeline.Timeline, c config.Config, upgrades []*invariant.Upgrade, checks []invariant.Check) *Report {
	results := make([]invariant.Result, len(checks))
	for i, check := range checks {
		results[i] = check.Result
	}
	diagnosis := diagnose.Explain(t, c, upgrades, results)
	r := &Report{
		Version: Version, Verdict: invariant.Pass, From: t.Start, To: t.End, Snapshot: t.Snapshot(),
		Hops: []Hop{}, Checks: []Check{}, Causes: append([]diagnose.Cause{}, diagnosis.Causes...),
		Disruption: []Disruption{}, Faults: []Fault{}, Missing: []string{},
	}
	for _, check := range checks {
		entry := Check{Name: words.Excerpt(check.Name), Result: check.Outcome, Message: words.Inert(check.Message), Seconds: seconds(check.Took)}
		if r.Snapshot && check.Took > 0 {
			entry.Message += " (times are estimates)"
		}
		for _, cause := range diagnosis.For(check.Result) {
			entry.Causes = append(entry.Causes, slices.IndexFunc(r.Causes, func(c diagnose.Cause) bool { return c.Key() == cause.Key() }))
		}
		r.Checks = append(r.Checks, entry)
		if check.Outcome.Worse(invariant.Warn) && check.Outcome.Worse(r.Verdict) {
			r.Verdict = check.Outcome
		}
	}
	if r.Snapshot && !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result != invariant.Skip }) && len(upgrades) == 0 {
		r.lack("nothing that a preflight check reads was collected")
	}
	if bug := panics.Catch(func() { r.addFigures(t, c, upgrades, results) }); bug != "" {
		r.lack("the report's figures are not complete, since gathering them " + bug)
	}
	for i, entry := range r.Missing {
		r.Missing[i] = words.Inert(entry)
	}
	return r
}

func (r *Report) addFigures(t *timeline.Timeline, c config.Config, upgrades []*invariant.Upgrade, results []invariant.Result) {
	r.Missing = append(missing(t), r.Missing...)
	r.lack(unread(t, len(upgrades) == 0))
	if len(upgrades) == 0 {
		r.State = preflightState(t, c)
		return
	}
	// This holds even where a filter left only checks that the early end did not touch.
	r.lack(incomplete(t))
	r.lack(unreached(t, upgrades))
	for _, u := range upgrades {
		for _, f := range u.Faults {
			r.Faults = append(r.Faults, newFault(f))
			r.lack(f.Unproven())
		}
		for _, name := range slices.Sorted(maps.Keys(u.Broken)) {
			r.lack(u.Broken[name])
		}
		if !u.None {
			r.Hops = append(r.Hops, newHop(t, u))
		}
	}
	r.State = state(t, upgrades, results)
	if t.Plain() {
		r.addPlain(t, upgrades[0])
	}
	r.Disruption, r.lanes = disruption(t, c, upgrades), lanes(t, upgrades)
}

// lack takes evidence without which there can be no pass.
func (r *Report) lack(why string) {
	if why == "" {
		return
	}
	if r.Missing = append(r.Missing, why); r.Verdict == invariant.Pass {
		r.Verdict = invariant.Inconclusive
	}
}

// ExitCode is 0 for a pass, 1 for a failure and 3 when inconclusive.
func (r *Report) ExitCode() int {
	switch r.Verdict {
	case invariant.Pass:
		return 0
	case invariant.Fail:
		return 1
	default:
		return 3
	}
}

// preflightState is never stuck, since no check of an upgrade was run.
func preflightState(t *timeline.Timeline, c config.Config) string {
	if t.Plain() {
		return restingState(t)
	}
	return state(t, invariant.Measure(t, c), nil)
}

func state(t *timeline.Timeline, upgrades []*invariant.Upgrade, results []invariant.Result) string {
	u := upgrades[len(upgrades)-1]
	if t.Plain() {
		return plainState(t, u)
	}
	failsNow := slices.ContainsFunc(results, func(r invariant.Result) bool {
		return r.Outcome == invariant.Fail && slices.ContainsFunc(r.Violations, func(v invariant.Violation) bool { return v.Open })
	})
	var history []configv1.UpdateHistory
	if cv := t.Version().At(t.End); cv != nil {
		if history = cv.Status.History; len(history) == 0 || (len(history) == 1 && history[0].State != configv1.CompletedUpdate) {
			return "installing"
		}
	}
	switch {
	case u.None && len(history) < 2:
		return "idle"
	case u.None:
		return "completed"
	case u.Accepted.IsZero() && len(u.Acknowledgement.Refusals) > 0:
		return "rejected"
	case !u.Completed.IsZero() && slices.ContainsFunc(u.Pools, func(p drain.Pool) bool { return !p.Done }):
		return "workers-behind"
	case !u.Completed.IsZero():
		return "completed"
	case failsNow:
		return "stuck"
	case u.Accepted.IsZero():
		return "requested"
	}
	return "progressing"
}
