package invariant

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/config"
	"github.com/upgradecheck/upgradecheck/framework/kinds"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// spells are the times in which an operator or a pool was unwell, with no exception to cover that.
type spells struct {
	about symptom.Symptom
	// what is a sentence that tells of them all.
	what string
	// lenient ones can only warn.
	spans, lenient []timeline.Span
	unseen         time.Duration
}

// check warns of any spell outside a master's own update, and fails if they are over the limit.
func (s spells) check(t *check.T, u *check.Upgrade) {
	limit := u.Limits.Spells()
	counted := u.OutsideMasterUpdates(timeline.Merge(s.spans))
	shown := timeline.Merge(slices.Concat(counted, u.OutsideMasterUpdates(s.lenient)))

	what := s.what + faultNote(u.Excused(s.about, shown...))
	if timeline.Total(shown) < timeline.Total(slices.Concat(s.spans, s.lenient)) {
		what += " (not charged while a master was down for its update)"
	}
	t.Passed("%s", what)

	var symptoms []symptom.Symptom
	for _, span := range u.Unexplained(s.about, shown) {
		symptoms = append(symptoms, s.about.During(span))
	}
	timing := check.Timing{What: what, Length: s.charged(u, counted, limit), Unseen: s.unseen}
	// A limit of zero fails any time at all, and not no time.
	bound := config.Duration{Duration: max(limit.Duration.Duration, time.Nanosecond)}
	t.Must(symptoms...).Expect(timing).To(check.KeepLimit(bound).From(spellSource(limit)))
	t.Should(symptoms...).Expect(symptoms).To(BeEmpty(), "%s", what)

	// One that has not come back is no blip, even on a single node.
	if !slices.ContainsFunc(symptoms, func(s symptom.Symptom) bool { return s.Open }) {
		tolerateOnSingleNode(t, u)
	}
}

// charged is the length that is held to the limit, less what faults explain.
func (s spells) charged(u *check.Upgrade, counted []timeline.Span, limit config.SpellLimit) (length time.Duration) {
	if limit.InAll {
		return u.LessFaults(s.about, counted...)
	}
	for _, span := range counted {
		length = max(length, u.LessFaults(s.about, span))
	}
	return length
}

func spellSource(limit config.SpellLimit) string {
	if limit.InAll {
		return fmt.Sprintf("in all, from %s", limit.Source)
	}
	return fmt.Sprintf("for one spell, from %s", limit.Source)
}

// awaitEnd is for something that is still wrong, and within its limit. Once the upgrade is over, that is never a pass.
func awaitEnd(t *check.T, u *check.Upgrade, what string) {
	// Without its pools, a snapshot does not show whether nodes are still being updated.
	mayBeUnderWay := u.Estimated && !u.Timeline.Has(kinds.MachineConfigPool)
	commandIsOver := u.Plain && u.Commanded && u.Over()
	if commandIsOver || (u.AtRest() && !mayBeUnderWay) {
		t.Await("; " + what + ", and nothing shows that this ends")
	}
}
