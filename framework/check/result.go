package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// Outcome is what became of a check.
type Outcome string

// The outcomes, from the least to the most serious.
const (
	Skip         Outcome = "skip"
	Pass         Outcome = "pass"
	Warn         Outcome = "warn"
	Inconclusive Outcome = "inconclusive"
	Fail         Outcome = "fail"
)

var bySeriousness = []Outcome{Skip, Pass, Warn, Inconclusive, Fail}

// Worse says whether o outranks other.
func (o Outcome) Worse(other Outcome) bool { return o.rank() > other.rank() }

func (o Outcome) rank() int { return slices.Index(bySeriousness, o) }

// Result is what a check found.
type Result struct {
	Name    string
	Outcome Outcome
	Message string
	// Took is how long the thing that was judged lasted.
	Took time.Duration
	// Symptoms are what the diagnosis has to explain.
	Symptoms []symptom.Symptom
	// Awaited is set if more time will decide it. A live run then goes on.
	Awaited bool
	// Waived is set if it would fail but for the quarantine.
	Waived bool
}

// Failed is the result of a check that fails and names no symptom.
func Failed(name, message string) Result {
	unnamed := symptom.CheckFails.Of(ref.Object{Kind: "Check", Name: name}).With(message)
	unnamed.Open = true
	return Result{Name: name, Outcome: Fail, Message: message, Symptoms: []symptom.Symptom{unnamed}}
}

// FailsNow says whether it fails over something that has not ended.
func (r Result) FailsNow() bool {
	ongoing := func(s symptom.Symptom) bool {
		return s.Open && s.Kind != symptom.CheckFails && s.Kind != symptom.CustomCheckFails
	}
	return (r.Outcome == Fail || r.Waived) && slices.ContainsFunc(r.Symptoms, ongoing)
}

const mostLines = 5

// fold makes one result of several findings, with a line for each and the most serious first.
func fold(findings []Result) Result {
	slices.SortStableFunc(findings, func(a, b Result) int { return b.Outcome.rank() - a.Outcome.rank() })
	folded := Result{Outcome: findings[0].Outcome}
	var lines []string
	said := map[string]bool{}
	for _, finding := range findings {
		folded.Awaited = folded.Awaited || finding.Awaited
		folded.Took = max(folded.Took, finding.Took)
		folded.Symptoms = append(folded.Symptoms, finding.Symptoms...)
		if !said[finding.Message] {
			said[finding.Message] = true
			lines = append(lines, finding.Message)
		}
	}
	if more := len(lines) - mostLines; more > 0 {
		lines = append(lines[:mostLines], fmt.Sprintf("and %d more", more))
	}
	folded.Message = strings.Join(lines, "\n")
	return folded
}
