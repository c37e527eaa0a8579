package check

import (
	"fmt"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// T takes the assertions of one check. One that fails is noted, and the body goes on.
type T struct {
	name    string
	upgrade *Upgrade

	// findings are the assertions that failed, and lastAbout the symptom of the latest.
	findings  []Result
	lastAbout symptom.Symptom
	// otherwise is the result if there is no finding.
	otherwise Result
	took      *time.Duration
	// caveats apply to the result, in order.
	caveats []func(*Result)
}

func newT(name string, u *Upgrade) *T {
	return &T{name: name, upgrade: u, otherwise: Result{Outcome: Pass}}
}

// Must begins an assertion that fails the check. The diagnosis then explains the symptoms.
// Of several assertions in a row about one symptom, only the first of the most serious is reported.
func (t *T) Must(symptoms ...symptom.Symptom) Assertions { return Assertions{t, Fail, symptoms} }

// Should begins an assertion that only warns.
func (t *T) Should(symptoms ...symptom.Symptom) Assertions { return Assertions{t, Warn, symptoms} }

// Assume begins an assertion about the evidence. If it fails, the check is inconclusive.
func (t *T) Assume(symptoms ...symptom.Symptom) Assertions {
	return Assertions{t, Inconclusive, symptoms}
}

// Warn notes something that is worth a word, and is not wrong.
func (t *T) Warn(message string, symptoms ...symptom.Symptom) { t.note(Warn, message, symptoms) }

// Passed gives the message for a check in which no assertion fails.
func (t *T) Passed(format string, args ...any) { t.otherwise.Message = fmt.Sprintf(format, args...) }

// Took says how long the thing that is judged lasted. Without it, that is the longest of the symptoms.
func (t *T) Took(d time.Duration) { t.took = &d }

// stop is the panic that ends a body early.
type stop struct{}

// Skip ends the body. The check is skipped, unless an assertion has failed already.
func (t *T) Skip(format string, args ...any) {
	t.otherwise = Result{Outcome: Skip, Message: fmt.Sprintf(format, args...)}
	panic(stop{})
}

// Inconclusive ends the body, for want of evidence.
func (t *T) Inconclusive(format string, args ...any) {
	t.note(Inconclusive, fmt.Sprintf(format, args...), nil)
	panic(stop{})
}

// Needs ends the body unless there is evidence about a kind of object.
func (t *T) Needs(kind *kinds.Kind) {
	recorded := t.upgrade.Timeline
	// A dump holds what its maker chose, but one with a ClusterVersion shows nothing without its operators.
	expected := recorded.Watched() || (kind == kinds.ClusterOperator && recorded.Has(kinds.ClusterVersion))
	switch {
	case recorded.Has(kind):
	case recorded.Absent(kind):
		t.Skip("the cluster has no %s API", kind.Kind)
	case expected:
		t.Inconclusive("%ss were not collected", kind.Kind)
	default:
		t.Skip("%ss were not collected", kind.Kind)
	}
	if bug := t.upgrade.Bug(kind.Kind); bug != "" {
		t.Inconclusive("%s", bug)
	}
}

// Part judges one thing of several, such as one pool. Skips and caveats in it apply to that thing alone.
func (t *T) Part(body func(*T)) Result {
	result := newT(t.name, t.upgrade).run(body)
	if result.Outcome.Worse(Pass) {
		t.findings = append(t.findings, result)
		t.lastAbout = symptom.Symptom{}
	}
	return result
}

func (t *T) note(outcome Outcome, message string, symptoms []symptom.Symptom) {
	finding := Result{Outcome: outcome, Message: message}
	if outcome == Fail && len(symptoms) == 0 {
		finding = Failed(t.name, message)
	}
	for _, s := range symptoms {
		s.Hop = t.upgrade.Index
		s.OnlyWarns = outcome == Warn
		finding.Took = max(finding.Took, s.Length())
		// What may not be so needs no cause.
		if outcome != Inconclusive {
			finding.Symptoms = append(finding.Symptoms, s)
		}
	}
	var about symptom.Symptom
	if len(symptoms) > 0 {
		about = symptoms[0]
	}
	last := len(t.findings) - 1
	switch {
	case about.Kind == nil || about != t.lastAbout:
		t.findings = append(t.findings, finding)
	case outcome.Worse(t.findings[last].Outcome):
		t.findings[last] = finding
	}
	t.lastAbout = about
}

func (t *T) run(body func(*T)) Result {
	t.runUntilStopped(body)
	result := t.otherwise
	if len(t.findings) > 0 {
		result = fold(t.findings)
	}
	result.Name = t.name
	if t.took != nil {
		result.Took = *t.took
	}
	for _, caveat := range t.caveats {
		caveat(&result)
	}
	return result
}

func (t *T) runUntilStopped(body func(*T)) {
	defer func() {
		if value := recover(); value != nil && value != (stop{}) {
			panic(value)
		}
	}()
	body(t)
}
