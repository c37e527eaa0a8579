package diagnose

import (
	"fmt"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/diagnose/advice"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/measure"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

// View is what a rule may read: the recording, at one moment of one symptom.
type View struct {
	*timeline.Timeline
	// Upgrade has the measurements and the config.
	Upgrade *measure.Upgrade
	// Span is that of the symptom, and Now the moment that the walker has picked.
	Span timeline.Span
	Now  time.Time
	// CLI writes commands for the user.
	CLI advice.Client

	cache map[cacheKey]any
}

// At is for quoting evidence from another time. To have a symptom explained at another time, a finding says Earlier.
func (v View) At(t time.Time) View {
	v.Now = t
	return v
}

// Patience is how long something may be wrong before it is named.
func (v View) Patience() time.Duration { return v.Upgrade.Config.Patience.Duration }

// Limits are the budgets of the config.
func (v View) Limits() *config.Budgets { return &v.Upgrade.Config.Budgets }

// Age words the time since another.
func (v View) Age(since time.Time) string { return words.Duration(v.Now.Sub(since)) }

// Lasted says whether something that has been so since a time can account for the symptom, and is not a passing state.
// The walker holds each finding's Since to it. A rule asks only where its evidence is that something has not lasted.
func (v View) Lasted(since time.Time) bool {
	needed := v.Span.Length() / 3
	if v.Span.Open {
		needed = min(needed, v.Patience())
	}
	return !since.IsZero() && v.lastSeen().Sub(since) >= needed
}

// lastSeen is Now or, if that falls in a gap, when the gap began.
func (v View) lastSeen() time.Time {
	last := v.Now
	for _, kind := range []*kinds.Kind{kinds.ClusterOperator, kinds.Pod, kinds.Node} {
		for _, gap := range v.Gaps(kind, timeline.Span{From: v.Now, To: v.Now}) {
			last = timeline.Earliest(last, gap.From)
		}
	}
	return last
}

// Link stamps evidence with the moment at which the recording shows it.
func (v View) Link(command, evidence, format string, args ...any) Link {
	return Link{Statement: fmt.Sprintf(format, args...), Evidence: fmt.Sprintf("at %s: %s", words.Clock(v.Now), evidence), Command: command}
}

// Unknown is the answer of a rule that finds nothing. It says what evidence is missing.
func (v View) Unknown(subject ref.Object, summary, missing string, chain ...Link) *Cause {
	return &Cause{
		Code: Unknown, Confidence: Unsure, Subject: subject, Summary: summary, Chain: chain, Missing: missing,
		Remedy: "collect more before changing anything: " + v.CLI.Gather(),
	}
}

// Headline is the message that a person would have read on ClusterVersion.
func (v View) Headline() string {
	cv := v.Version().At(v.Now)
	if cv == nil {
		return ""
	}
	progressing := timeline.Condition(cv.Status.Conditions, configv1.OperatorProgressing)
	failing := timeline.Condition(cv.Status.Conditions, "Failing")
	if strings.Contains(progressing.Message, failing.Message) {
		return words.Excerpt(progressing.Message)
	}
	return words.Excerpt(failing.Message + "; " + progressing.Message)
}

type cacheKey struct {
	name string
	at   time.Time
}

// Cached works a fact out once for each moment. It is for a fact about the whole cluster that is asked of every node.
// The fact must not depend on the view's Span.
func Cached[T any](v View, name string, compute func() T) T {
	key := cacheKey{name, v.Now}
	if _, known := v.cache[key]; !known {
		v.cache[key] = compute()
	}
	return v.cache[key].(T)
}
