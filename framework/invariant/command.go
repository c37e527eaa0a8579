package invariant

import (
	"cmp"

	"github.com/upgradecheck/upgradecheck/framework/internal/messages"
	"github.com/upgradecheck/upgradecheck/framework/internal/words"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
)

// HaveCommandSucceed holds when the upgrade command exits with code 0.
func HaveCommandSucceed() Invariant[*Upgrade] {
	return func(u *Upgrade) Result {
		c := u.timeline.Command
		if c == nil {
			return result(Inconclusive, "the upgrade command was not started")
		}
		ran := u.commandViolation()
		took := words.Duration(ran.Length())
		var r Result
		switch {
		case c.Succeeded():
			r = result(Pass, "the upgrade command succeeded in %s", took)
		case c.Exited():
			r = result(Fail, "the upgrade command failed after %s: %s", took, c.Failure)
			r.Message += because(messages.CommandError(c.Tail))
		case c.Stopped == recording.EndTimeout:
			r = result(Fail, "the upgrade command had not finished after %s, and was ended at --timeout", took)
		case u.Stalled:
			r = result(Fail, "the upgrade command had not finished after %s, and nothing has progressed for %s", took, words.Duration(u.Quiet.Length()))
		default:
			r = result(Inconclusive, "the upgrade command had not finished after %s; %s", took, cmp.Or(u.cutShort(), "the run ended first"))
		}
		return r.about(ran)
	}
}

func (u *Upgrade) commandViolation() Violation {
	c := u.timeline.Command
	return u.violation(Command, "", timeline.Span{From: c.Started, To: timeline.Earliest(c.Ended, u.timeline.End), Open: !c.Succeeded()})
}
