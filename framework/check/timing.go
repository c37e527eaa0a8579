package check

import (
	"fmt"
	"time"

	"github.com/onsi/gomega/types"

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
func KeepLimit(limit config.Duration) types.GomegaMatcher {
	return timingMatcher{"the limit", limit, func(t Timing) (bool, error) {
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
func KeepWarningLevel(level config.Duration) types.GomegaMatcher {
	return timingMatcher{"the warning level", level, func(t Timing) (bool, error) {
		return level.Duration == 0 || t.Length < level.Duration, nil
	}}
}

type timingMatcher struct {
	name  string
	bound config.Duration
	keeps func(Timing) (bool, error)
}

func (m timingMatcher) Match(actual any) (bool, error) {
	timing, ok := actual.(Timing)
	if !ok {
		return false, fmt.Errorf("%s applies to a check.Timing, not to a %T", m.name, actual)
	}
	return m.keeps(timing)
}

func (m timingMatcher) FailureMessage(actual any) string { return m.message(actual, "over") }

func (m timingMatcher) NegatedFailureMessage(actual any) string { return m.message(actual, "within") }

func (m timingMatcher) message(actual any, relation string) string {
	return fmt.Sprintf("%s, %s %s of %s", actual.(Timing).What, relation, m.name, words.Duration(m.bound.Duration))
}
