package check

import (
	"fmt"
	"time"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// Timing is how long something took, as far as that was seen.
type Timing struct {
	// What is a sentence that says what took how long.
	What   string
	Length time.Duration
	// Unseen is how far off the length may be, because of gaps in the recording.
	Unseen time.Duration
	// AtLeast is set if a gap can only have hidden more of it.
	AtLeast bool
	// WhyUnseen, if set, follows the message about the gaps.
	WhyUnseen string
}

// Over says whether it is over a limit, whatever went unseen.
func (t Timing) Over(limit config.Duration) bool {
	if t.AtLeast {
		return t.Length >= limit.Duration
	}
	return t.Length-t.Unseen >= limit.Duration
}

// KeepLimit matches a Timing that is under a limit. It cannot tell if the limit lies within what went unseen.
func KeepLimit(limit config.Duration) TimingMatcher {
	return TimingMatcher{name: "the limit", bound: limit, keeps: func(t Timing) (bool, error) {
		if t.Over(limit) {
			return false, nil
		}
		if t.Length+t.Unseen >= limit.Duration {
			return false, fmt.Errorf("%s, but %s went unseen, so the limit of %s may or may not have been kept%s",
				t.What, words.Duration(t.Unseen), words.Duration(limit.Duration), t.WhyUnseen)
		}
		return true, nil
	}}
}

// KeepWarningLevel matches a Timing that is under a level. A level of zero is none.
func KeepWarningLevel(level config.Duration) TimingMatcher {
	return TimingMatcher{name: "the warning level", bound: level, keeps: func(t Timing) (bool, error) {
		return level.Duration == 0 || t.Length < level.Duration, nil
	}}
}

// TimingMatcher is a Gomega matcher of a Timing.
type TimingMatcher struct {
	name, source string
	bound        config.Duration
	keeps        func(Timing) (bool, error)
}

// From adds to its message where the bound came from.
func (m TimingMatcher) From(source string) TimingMatcher {
	m.source = source
	return m
}

// Match is Gomega's.
func (m TimingMatcher) Match(actual any) (bool, error) {
	timing, ok := actual.(Timing)
	if !ok {
		return false, fmt.Errorf("%s applies to a check.Timing, not to a %T", m.name, actual)
	}
	return m.keeps(timing)
}

// FailureMessage is Gomega's.
func (m TimingMatcher) FailureMessage(actual any) string { return m.message(actual, "over") }

// NegatedFailureMessage is Gomega's.
func (m TimingMatcher) NegatedFailureMessage(actual any) string { return m.message(actual, "within") }

func (m TimingMatcher) message(actual any, relation string) string {
	message := fmt.Sprintf("%s, %s %s of %s", actual.(Timing).What, relation, m.name, words.Duration(m.bound.Duration))
	if m.source == "" {
		return message
	}
	return message + " " + m.source
}
