package check

import (
	"strings"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/upgradecheck/upgradecheck/framework/symptom"
)

// Assertions makes Gomega assertions of one seriousness.
type Assertions struct {
	t        *T
	outcome  Outcome
	symptoms []symptom.Symptom
}

// Expect is Gomega's.
func (a Assertions) Expect(actual any) Assertion { return Assertion{a, actual} }

// Assertion takes any Gomega matcher. A description, if one is given, is the whole message of a failure.
// A matcher that returns an error cannot tell, which makes the check inconclusive.
type Assertion struct {
	Assertions
	actual any
}

// To is Gomega's. It returns whether the assertion holds.
func (a Assertion) To(matcher types.GomegaMatcher, description ...any) bool {
	g, observed := a.gomega(matcher, description)
	return g.Expect(a.actual).To(observed, description...)
}

// NotTo is Gomega's. It returns whether the assertion holds.
func (a Assertion) NotTo(matcher types.GomegaMatcher, description ...any) bool {
	g, observed := a.gomega(matcher, description)
	return g.Expect(a.actual).NotTo(observed, description...)
}

func (a Assertion) gomega(matcher types.GomegaMatcher, description []any) (gomega.Gomega, types.GomegaMatcher) {
	observed := &observedMatcher{GomegaMatcher: matcher, silent: len(description) > 0}
	return gomega.NewGomega(func(message string, _ ...int) {
		if observed.err != nil {
			a.t.note(Inconclusive, observed.err.Error(), a.symptoms)
			return
		}
		a.t.note(a.outcome, strings.TrimSuffix(message, "\n"), a.symptoms)
	}), observed
}

// observedMatcher keeps a matcher's error, which Gomega's fail handler cannot tell from a mismatch.
type observedMatcher struct {
	types.GomegaMatcher
	err error
	// silent leaves out the matcher's own message, which prints whole values.
	silent bool
}

func (m *observedMatcher) Match(actual any) (matches bool, err error) {
	matches, m.err = m.GomegaMatcher.Match(actual)
	return matches, m.err
}

func (m *observedMatcher) FailureMessage(actual any) string {
	if m.silent {
		return ""
	}
	return m.GomegaMatcher.FailureMessage(actual)
}

func (m *observedMatcher) NegatedFailureMessage(actual any) string {
	if m.silent {
		return ""
	}
	return m.GomegaMatcher.NegatedFailureMessage(actual)
}
