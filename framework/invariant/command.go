package invariant

import (
	"fmt"

	. "github.com/onsi/gomega"

	"github.com/upgradecheck/upgradecheck/framework/check"
	"github.com/upgradecheck/upgradecheck/framework/recording"
	"github.com/upgradecheck/upgradecheck/framework/ref"
	"github.com/upgradecheck/upgradecheck/framework/symptom"
	"github.com/upgradecheck/upgradecheck/framework/timeline"
	"github.com/upgradecheck/upgradecheck/internal/messages"
	"github.com/upgradecheck/upgradecheck/internal/words"
)

var commandSucceeds = check.Check{
	Name:    "[sig-cluster-lifecycle] Upgrade command succeeds",
	Labels:  []string{"completion", "command"},
	Applies: func(u *check.Upgrade) bool { return u.Command },
	Body:    checkCommand,
}

func checkCommand(t *check.T, u *check.Upgrade) {
	command := u.Timeline.Command
	if command == nil {
		t.Inconclusive("the upgrade command was not started")
	}
	fails := commandFails(u)
	took := words.Duration(fails.Length())
	t.Took(fails.Length())
	if command.Exited() {
		t.Passed("the upgrade command succeeded in %s", took)
		t.Must(fails).Expect(command.Failure).To(BeEmpty(), func() string {
			return fmt.Sprintf("the upgrade command failed after %s: %s%s", took, command.Failure, because(messages.CommandError(command.Tail)))
		})
		return
	}
	unfinished := "the upgrade command had not finished after " + took
	t.Must(fails).Expect(command.Stopped).NotTo(Equal(recording.EndTimeout), "%s, and was ended at --timeout", unfinished)
	t.Must(fails).Expect(u.Stalled).To(BeFalse(), "%s, and nothing has progressed for %s", unfinished, words.Duration(u.Quiet.Length()))
	t.Passed("%s", unfinished)
	t.Undecided("; " + whyNoEnd(u))
}

// commandFails spans the time for which the upgrade command ran.
func commandFails(u *check.Upgrade) symptom.Symptom {
	command := u.Timeline.Command
	ran := timeline.Span{From: command.Started, To: timeline.Earliest(command.Ended, u.Timeline.End), Open: !command.Succeeded()}
	return symptom.CommandFails.Of(ref.Command()).During(ran)
}
