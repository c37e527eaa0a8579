// Package invariant judges measurements against budgets. Each invariant is
// written once, and serves the Ginkgo specs and the live run alike.
package invariant

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/panics"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// Outcome is a check's result.
type Outcome string

// The outcomes, from the least to the most serious.
const (
	Skip         Outcome = "skip"
	Pass         Outcome = "pass"
	Warn         Outcome = "warn"
	Inconclusive Outcome = "inconclusive"
	Fail         Outcome = "fail"
)

// Worse says whether o outranks other.
func (o Outcome) Worse(other Outcome) bool {
	order := []Outcome{Skip, Pass, Warn, Inconclusive, Fail}
	return slices.Index(order, o) > slices.Index(order, other)
}

// Result is what an invariant found.
type Result struct {
	Outcome Outcome
	Message string
	// Took is how long the thing that was judged lasted.
	Took time.Duration
	// Violations are what a diagnosis should explain.
	Violations []Violation
}

// Check is a named result.
type Check struct {
	Name string
	Result
}

// Topic says what a violation is about, and so what its Name names.
type Topic int

// The topics.
const (
	Request        Topic = iota // the hop's request is not accepted
	Completion                  // the hop does not finish
	Duration                    // the hop takes too long
	OperatorWork                // an operator does not reach the target
	OperatorHealth              // an operator is unavailable, Degraded or unsettled
	Outage                      // a backend does not answer
	Drain                       // a node does not drain
	Eviction                    // a node could not be drained, were it tried
	Pool                        // a pool does not finish
	Capacity                    // a pool has no room to update a node
	NodeReadiness               // a node is unready
	Precondition                // ClusterVersion would refuse a request
	Budget                      // a PDB whose pods were not collected allows no eviction
	Leader                      // no cluster-version operator leads after a fault
	Replacement                 // a workload does not replace a deleted pod
	Command                     // the upgrade command fails
	Version                     // a server or a kubelet is not on the expected version
	CanaryBudget                // the canary Deployment is below its budget
	CanaryObject                // a canary of some kind has changed, or is not ready
	Restarts                    // a container keeps exiting
	Repeats                     // an event keeps happening
	Alert                       // an alert fires
	StaticPod                   // a static pod of a plain cluster is not ready
	AddOn                       // a workload of kube-system, named by its key, is not ready
	NodeDown                    // a node of a plain cluster is left unready, or its kubelet silent
	Cordon                      // a node of a plain cluster is left cordoned
	Skew                        // a component, named by its label, is too far from another's version
)

// Violation is one thing that was wrong for one span of time.
type Violation struct {
	Topic Topic
	Name  string
	timeline.Span
	Hop timeline.Hop
}

// Invariant judges a subject. It is also a Gomega matcher, which matches
// unless the outcome is Fail or Inconclusive.
type Invariant[T any] func(T) Result

// Judge is inconclusive if the invariant panics.
func (i Invariant[T]) Judge(subject T) (r Result) {
	if bug := panics.Catch(func() { r = i(subject) }); bug != "" {
		return result(Inconclusive, "this check %s", bug)
	}
	return r
}

// Match implements Gomega's matcher interface.
func (i Invariant[T]) Match(actual any) (bool, error) {
	subject, ok := actual.(T)
	if !ok {
		return false, fmt.Errorf("this invariant judges a %T, not a %T", subject, actual)
	}
	return !i(subject).Outcome.Worse(Warn), nil
}

// FailureMessage implements Gomega's matcher interface.
func (i Invariant[T]) FailureMessage(actual any) string { return i(actual.(T)).Message }

// NegatedFailureMessage implements Gomega's matcher interface.
func (i Invariant[T]) NegatedFailureMessage(actual any) string {
	return "the invariant holds: " + i.FailureMessage(actual)
}

func result(outcome Outcome, format string, args ...any) Result {
	return Result{Outcome: outcome, Message: fmt.Sprintf(format, args...)}
}

// about attaches the violation to a result that warns or fails.
func (r Result) about(v Violation) Result {
	r.Took = v.Length()
	if r.Outcome == Warn || r.Outcome == Fail {
		r.Violations = append(r.Violations, v)
	}
	return r
}

const messageLimit = 5

// worst folds the results of many objects into one, and is otherwise when none is worse than a pass.
func worst(results []Result, otherwise Result) Result {
	results = slices.DeleteFunc(results, func(r Result) bool { return !r.Outcome.Worse(Pass) })
	if len(results) == 0 {
		return otherwise
	}
	slices.SortStableFunc(results, func(a, b Result) int {
		switch {
		case a.Outcome.Worse(b.Outcome):
			return -1
		case b.Outcome.Worse(a.Outcome):
			return 1
		}
		return 0
	})
	folded := Result{Outcome: results[0].Outcome, Took: otherwise.Took}
	var lines []string
	for _, r := range results {
		folded.Took = max(folded.Took, r.Took)
		folded.Violations = append(folded.Violations, r.Violations...)
		if !slices.Contains(lines, r.Message) {
			lines = append(lines, r.Message)
		}
	}
	if len(lines) > messageLimit {
		lines = append(lines[:messageLimit], fmt.Sprintf("and %d more", len(lines)-messageLimit))
	}
	folded.Message = strings.Join(lines, "\n")
	return folded
}

// grade judges a length that a gap in the recording may have put off by up to blind.
func grade(what string, length, blind time.Duration, budget config.Budget) Result {
	switch {
	case length-blind >= budget.Fail.Duration:
		return result(Fail, "%s, over the limit of %s", what, words.Duration(budget.Fail.Duration))
	case length+blind >= budget.Fail.Duration:
		return result(Inconclusive, "%s, but %s went unseen, so the limit of %s may or may not have been kept",
			what, words.Duration(blind), words.Duration(budget.Fail.Duration))
	case budget.Warn.Duration > 0 && length >= budget.Warn.Duration:
		return result(Warn, "%s, over the warning level of %s", what, words.Duration(budget.Warn.Duration))
	}
	return result(Pass, "%s", what)
}
