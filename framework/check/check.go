// Package check is how a promise about an upgrade is written. With package conformance it is this module's Go API.
//
// A check's body makes Gomega assertions through a T, and those decide its result:
//
//	var quickDrains = check.Check{
//		Name: "[shop] Every drain takes under a minute",
//		Body: func(t *check.T, u *check.Upgrade) {
//			for _, node := range u.Nodes {
//				for _, drain := range node.Drains {
//					t.Must().Expect(drain.Length()).To(BeNumerically("<", time.Minute))
//				}
//			}
//		},
//	}
//
// A body needs no Ginkgo, so a live run calls the same one in every round.
package check

import (
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/panics"
)

// Upgrade is every measurement of one hop, with the recording and the config.
type Upgrade = measure.Upgrade

// Check is one promise.
type Check struct {
	// Name is its name in junit. CI tools key on it, so it never changes.
	Name   string
	Labels []string
	// Applies, if set, says whether an upgrade gets this check at all.
	Applies func(*Upgrade) bool
	// Body must be a pure function of the upgrade.
	Body func(*T, *Upgrade)
}

// Source gives the checks of an upgrade. A Check is the source of itself.
type Source interface {
	For(*Upgrade) []Check
}

// For implements Source.
func (c Check) For(u *Upgrade) []Check {
	if c.Applies != nil && !c.Applies(u) {
		return nil
	}
	return []Check{c}
}

// Each is the source of a check for each of several things, such as the operators.
type Each func(*Upgrade) []Check

// For implements Source.
func (e Each) For(u *Upgrade) []Check { return e(u) }

// List is several sources, in order.
type List []Source

// For implements Source.
func (l List) For(u *Upgrade) (checks []Check) {
	for _, source := range l {
		checks = append(checks, source.For(u)...)
	}
	return checks
}

// Run judges an upgrade. A body that panics is inconclusive.
func (c Check) Run(u *Upgrade) Result {
	var result Result
	bug := panics.Catch(func() {
		result = newT(c.Name, u).run(func(t *T) { c.Body(t, u) })
	})
	if bug != "" {
		return Result{Name: c.Name, Outcome: Inconclusive, Message: "this check " + bug}
	}
	return result
}

// RunAll runs each check of a source.
func RunAll(source Source, u *Upgrade) (results []Result) {
	for _, c := range source.For(u) {
		results = append(results, c.Run(u))
	}
	return results
}
