// Package report turns results into report.json, junit and text.
package report

import (
	"maps"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
	"github.com/upgradecheck/upgradecheck/monitors/drain"
)

// Version is that of report.json.
const Version = 1

// Report is report.json. Durations are in seconds and times in UTC.
type Report struct {
	Version int `json:"version"`
	// Verdict is Pass, Fail or Inconclusive.
	Verdict check.Outcome `json:"verdict"`
	State   string        `json:"state"`
	From    time.Time     `json:"from"`
	To      time.Time     `json:"to"`
	// Snapshot is set for a report of one moment, in which every duration and start time is an estimate.
	Snapshot bool  `json:"snapshot,omitempty"`
	Hops     []Hop `json:"hops"`
	// Components and Resume are those of a plain cluster. Resume is set while its upgrade is unfinished.
	Components []Component `json:"components,omitempty"`
	Resume     *Resume     `json:"resume,omitempty"`
	// Preflight and Forecast are set for a report of preflight. With no pods there is no forecast.
	Preflight  *Preflight       `json:"preflight,omitempty"`
	Forecast   *Forecast        `json:"forecast,omitempty"`
	Checks     []Check          `json:"checks"`
	Causes     []diagnose.Cause `json:"causes"`
	Disruption []Disruption     `json:"disruption"`
	Faults     []Fault          `json:"faults"`
	Quarantine []Waiver         `json:"quarantine,omitempty"`
	// Rerun is the command line that plays the run again.
	Rerun   string   `json:"rerun,omitempty"`
	Missing []string `json:"missing"`

	// Dir is the folder that it was read from, for a summary.
	Dir string `json:"-"`

	lanes []*lane
}

// Check is one spec's result.
type Check struct {
	Name    string        `json:"name"`
	Result  check.Outcome `json:"result"`
	Message string        `json:"message"`
	Seconds float64       `json:"seconds"`
	// Waived is set if it would fail but for the quarantine.
	Waived bool `json:"waived,omitempty"`
	// Causes are indexes into the report's causes.
	Causes []int `json:"causes,omitempty"`
}

// Build diagnoses the results of some upgrades' checks, and gathers the figures.
func Build(upgrades []*measure.Upgrade, results []check.Result) *Report {
	t := upgrades[0].Timeline
	diagnosis := rules.Walker.Explain(upgrades, results)
	r := &Report{
		Version: Version, Verdict: check.Pass, From: t.Start, To: t.End, Snapshot: t.Snapshot(),
		Hops: []Hop{}, Checks: []Check{}, Causes: diagnosis.Causes,
		Disruption: []Disruption{}, Faults: []Fault{}, Missing: []string{},
	}
	for i, result := range results {
		r.addCheck(result, diagnosis.OfResult[i])
	}
	r.addQuarantine(upgrades[0], results, diagnosis.Failures)
	if t.Header != nil {
		r.Rerun = words.Inert(t.Header.Rerun)
	}
	allSkipped := !slices.ContainsFunc(r.Checks, func(c Check) bool { return c.Result != check.Skip })
	if r.Snapshot && allSkipped && upgrades[0].Plan != nil {
		r.Lack("nothing that a preflight check reads was collected")
	}
	if bug := panics.Catch(func() { r.addFigures(t, upgrades, results) }); bug != "" {
		r.Lack("the report's figures are not complete, since gathering them " + bug)
	}
	for i, entry := range r.Missing {
		r.Missing[i] = words.Inert(entry)
	}
	return r
}

func (r *Report) addCheck(result check.Result, causes []int) {
	entry := Check{Name: words.Excerpt(result.Name), Result: result.Outcome, Message: words.Inert(result.Message), Seconds: seconds(result.Took), Waived: result.Waived, Causes: causes}
	if r.Snapshot && result.Took > 0 {
		entry.Message += " (times are estimates)"
	}
	r.Checks = append(r.Checks, entry)
	if result.Outcome.Worse(check.Warn) && result.Outcome.Worse(r.Verdict) {
		r.Verdict = result.Outcome
	}
}

func (r *Report) addFigures(t *timeline.Timeline, upgrades []*measure.Upgrade, results []check.Result) {
	c := upgrades[0].Config
	preflight := upgrades[0].Plan != nil
	r.Missing = append(missing(t, preflight), r.Missing...)
	r.Lack(unread(t, preflight))
	if preflight {
		r.State = preflightState(t, c)
		r.Preflight = newPreflight(t, upgrades[0].Plan)
		if t.Has(kinds.Pod) {
			r.Forecast = newForecast(upgrades[0].Plan.Forecast, r.Causes)
			r.Forecast.Partial = len(upgrades[0].LacksForDrains()) > 0
		}
		return
	}
	// This holds even where a filter left only checks that the early end did not touch.
	r.Lack(incomplete(t))
	r.Lack(unreached(t, upgrades))
	for _, u := range upgrades {
		for _, f := range u.Faults {
			r.Faults = append(r.Faults, newFault(f))
			r.Lack(f.Unproven())
		}
		for _, name := range slices.Sorted(maps.Keys(u.Broken)) {
			r.Lack(u.Broken[name])
		}
		if !u.None {
			r.Hops = append(r.Hops, newHop(t, u))
		}
	}
	r.State = state(t, upgrades, results)
	if t.Plain() {
		r.addPlain(t, upgrades[0])
	}
	r.Disruption = disruption(t, c, upgrades)
	r.lanes = lanes(t, upgrades)
	r.markFailing(results)
}

// Lack takes evidence without which there can be no pass.
func (r *Report) Lack(why string) {
	if why == "" {
		return
	}
	r.Missing = append(r.Missing, why)
	if r.Verdict == check.Pass {
		r.Verdict = check.Inconclusive
	}
}

// ExitCode is 0 for a pass, 1 for a failure and 3 when inconclusive.
func (r *Report) ExitCode() int {
	switch r.Verdict {
	case check.Pass:
		return 0
	case check.Fail:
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
	return state(t, measure.Upgrades(t, c), nil)
}

func state(t *timeline.Timeline, upgrades []*measure.Upgrade, results []check.Result) string {
	u := upgrades[len(upgrades)-1]
	if t.Plain() {
		return plainState(t, u)
	}
	var history []configv1.UpdateHistory
	if cv := t.Version().At(t.End); cv != nil {
		history = cv.Status.History
		if timeline.Installing(cv) {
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
	case slices.ContainsFunc(results, check.Result.FailsNow):
		return "stuck"
	case u.Accepted.IsZero():
		return "requested"
	}
	return "progressing"
}
