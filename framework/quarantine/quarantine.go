// Package quarantine turns the failures that a user knows of into warnings, until a date.
package quarantine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/rules"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Apply returns the same checks, of which those whose every cause is quarantined only warn.
// It judges and diagnoses them once beforehand, so that their specs still decide the result.
func Apply(upgrades []*check.Upgrade, source check.Source) check.Source {
	last := upgrades[len(upgrades)-1]
	inForce := last.Config.WaiversAt(last.Timeline.End)
	if len(inForce) == 0 {
		return source
	}
	clauses := waivedChecks(upgrades, source, inForce)
	return check.Each(func(u *check.Upgrade) []check.Check {
		checks := source.For(u)
		for i, c := range checks {
			if clause := clauses[c.Name]; clause != "" {
				checks[i].Body = func(t *check.T, u *check.Upgrade) {
					t.Waive(clause)
					c.Body(t, u)
				}
			}
		}
		return checks
	})
}

// waivedChecks has a clause for the message of each, by its name.
func waivedChecks(upgrades []*check.Upgrade, source check.Source, waivers []config.Waiver) map[string]string {
	var results []check.Result
	for _, u := range upgrades {
		results = append(results, check.RunAll(source, u)...)
	}
	// A check has one result for all its hops.
	failures := map[string][]diagnose.Failure{}
	for i, own := range rules.Walker.Explain(upgrades, results).Failures {
		failures[results[i].Name] = append(failures[results[i].Name], own...)
	}
	clauses := map[string]string{}
	for name, own := range failures {
		clauses[name] = clauseFor(name, own, waivers)
	}
	return clauses
}

// clauseFor is "" unless every failure has a waiver.
func clauseFor(name string, failures []diagnose.Failure, waivers []config.Waiver) string {
	var soonest *config.Waiver
	for _, failure := range failures {
		i := slices.IndexFunc(waivers, func(w config.Waiver) bool { return w.Matches(name, failure.Code.Name, failure.Subject) })
		if i < 0 {
			return ""
		}
		if soonest == nil || waivers[i].Expires < soonest.Expires {
			soonest = &waivers[i]
		}
	}
	if soonest == nil {
		return ""
	}
	return "\nThis is quarantined until " + strings.TrimSpace(soonest.Expires+" "+words.Excerpt(soonest.Link))
}

// CheckCodes finds an entry that could never match, since its cause is misspelt.
func CheckCodes(waivers []config.Waiver) error {
	var codes []string
	for _, code := range diagnose.Catalogue(rules.All) {
		codes = append(codes, code.Name)
	}
	for _, w := range waivers {
		if w.Cause != "" && !slices.Contains(codes, w.Cause) {
			return fmt.Errorf("the quarantine names the cause %q, and there is none; %s", w.Cause, words.DidYouMean(w.Cause, codes))
		}
	}
	return nil
}
